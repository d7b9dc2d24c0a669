# Times one peer for speed.py, and prints its least user CPU time in seconds.
#   Rscript peers.R WORK FOLDER SAMPLES REPEATS
# FOLDER holds x, y and time as doubles, with x by column.
arguments <- commandArgs(trailingOnly = TRUE)
read <- function(name) {
  path <- file.path(arguments[2], name)
  readBin(path, "double", file.size(path) / 8)
}
x <- matrix(read("x"), nrow = as.integer(arguments[3]))
y <- read("y")
time <- read("time")
by_gene <- t(x)
lasso <- function(rows) glmnet::cv.glmnet(x[rows, ], y[rows], family = "binomial")

work <- switch(arguments[1],
  rfast = { loadNamespace("Rfast"); function() Rfast::logistic_only(x, y) },
  limma = { loadNamespace("limma"); function() limma::eBayes(limma::lmFit(by_gene, cbind(1, y))) },
  coxph = {
    outcome <- survival::Surv(time, y)
    function() for (gene in seq_len(ncol(x))) survival::coxph(outcome ~ x[, gene], ties = "breslow")
  },
  glmnet = { loadNamespace("glmnet"); function() lasso(seq_along(y)) },
  nested = {
    loadNamespace("glmnet")
    function() for (fold in 0:9) lasso(which(seq_along(y) %% 10 != fold))
  }
)
set.seed(0)
cat(min(replicate(as.integer(arguments[4]), system.time(work())[["user.self"]])))
