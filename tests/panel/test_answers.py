import json
import subprocess
import sys

import numpy as np
import pytest

import genequorum as gq
from genequorum.panel.answers import li_yang_answers
from genequorum.papers.golub import read_golub


def test_golub_gets_the_papers_answers(shared):
    answers = li_yang_answers(read_golub(shared / "data" / "golub")[0])
    assert answers.aic_genes == answers.bic_genes == ["X95735_at"]  # zyxin
    assert answers.effective_genes == pytest.approx(1.05, abs=0.005)
    assert (answers.aic_limit, answers.bic_limit) == (22, 12)
    assert "1 gene by AIC and 1 gene by BIC" in str(answers)


def test_bic_finds_the_true_genes_and_aic_adds_more():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((400, 40))
    y = x[:, :3].sum(axis=1) > rng.logistic(size=400)
    answers = li_yang_answers(gq.Study(x, y, scale="as-is"))
    stored = json.loads(json.dumps(answers.to_dict(), allow_nan=False))
    assert 3 <= stored["by_bic"] <= 4 < stored["by_aic"]


def test_other_outcomes_have_no_answer():
    x = np.random.default_rng(0).standard_normal((30, 20))
    assert li_yang_answers(gq.Study(x[:, 1:], x[:, 0], scale="as-is")) is None


def test_scikit_learn_is_not_imported():
    code = "import sys, genequorum.panel.answers; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
