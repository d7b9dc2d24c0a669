"""The numbers that Li and Yang print, as text so that their digits are kept.

Genes are numbered from 1 in the order of Golub's files.
"""

QUANTITIES = ("K", "-2logL", "AIC", "dAIC", "BIC", "dBIC", "p_train", "p_test")

# A model is a tuple of genes, or how many of the best single genes it has.
MULTI_GENE: dict[str, tuple[tuple[int, ...] | int, str]] = {
    "g1834+g2267": ((1834, 2267), "3 0.004 6.004 2.004 10.917 3.642 38 22"),
    "g5039+g5772": ((5039, 5772), "3 0.008 6.008 2.008 10.921 3.646 38 26"),
    "sum of top 2 (g4847+g1882)": (2, "3 0.029 6.029 2.029 10.942 3.667 38 32"),
    "sum of top 5": (5, "6 0.011 12.011 8.011 21.837 14.562 38 24"),
    "sum of top 10": (10, "11 0.002 22.002 18.002 40.016 32.741 38 31"),
    "sum of top 22": (22, "23 0.001 46.001 42.001 83.666 76.391 38 27"),
    "sum of top 37": (37, "38 0.001 76.001 72.001 138.229 130.954 38 21"),
}

NO_GENE = {
    "fixed prob": "1 45.728 47.728 43.728 49.365 42.090 27 20",
    "random guess": "0 52.679 52.679 48.679 52.679 45.404 19 17",
}

# By rank: the gene, its description and its row
SINGLE_GENE = {
    1: (4847, " (zyxin)", "2 0.000 4.000 0.000 7.275 0.000 38 31"),
    2: (1882, " (CST3 cystatin C)", "2 6.973 10.973 6.973 14.248 6.973 36 32"),
    3: (3320, " (leukotriene..)", "2 10.914 14.914 10.914 18.190 10.915 35 27"),
    4: (5039, " (LEPR leptin rec)", "2 11.355 15.355 11.355 18.630 11.355 36 22"),
    5: (6218, " (ELA2 elastatse 2)", "2 11.459 15.459 11.459 18.734 11.459 34 22"),
    6: (2020, " (FAH ..)", "2 12.103 16.103 12.103 19.378 12.103 36 25"),
    7: (1834, " (CD33 antigen)", "2 12.226 16.226 12.226 19.501 12.226 35 31"),
    8: (760, " (cystatin A)", "2 13.104 17.104 13.104 20.379 13.104 35 32"),
    9: (1745, " (LYN v-yes-1..)", "2 13.151 17.151 13.15 20.426 13.151 33 28"),
    10: (5772, " (c-myb)", "2 14.723 18.723 14.723 21.998 14.723 35 27"),
    100: (2833, "(AF1q)", "2 27.215 31.215 27.21 34.490 27.215 30 28"),
    200: (3312, "(ATR)", "2 30.841 34.841 30.841 38.117 30.842 29 21"),
}

RELATIVE_WEIGHTS = "1 0.031 0.0043 0.0034 0.0032 0.0024 0.0022 0.0014 0.0014 0.0006"
FIRST_OVER_SECOND = "32.67"
EFFECTIVE_TERMS = "1.05"
AIC_AS_TEST_LEVEL = "0.157"

# By AIC and by BIC. The text gives only the first pair; the second follows from its table.
GENE_LIMITS = {"fixed prob": "22 12", "random guess": "25 13"}
