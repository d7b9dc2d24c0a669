# Fit cv.glmnet (10 folds, lambda.min) for panel_lasso.py, which writes the inputs and runs this.
suppressMessages(library(glmnet))
folder <- commandArgs(trailingOnly = TRUE)[1]
task <- jsonlite::fromJSON(file.path(folder, "task.json"))
values <- readBin(file.path(folder, "x.bin"), "numeric", n = prod(task$shape), size = 4)
x <- matrix(values, task$shape[1], byrow = TRUE)

fits <- lapply(seq_len(nrow(task$train)), function(split) {
  set.seed(task$first + split)
  rows <- task$train[split, ] + 1
  y <- if (task$family == "cox") survival::Surv(task$y[rows, 1], task$y[rows, 2]) else task$y[rows]
  folds <- integer(length(rows))
  folds[order(task$strata[rows], runif(length(rows)))] <- rep_len(1:10, length(rows))
  fit <- suppressWarnings(cv.glmnet(x[rows, ], y, family = task$family, foldid = folds))
  list(
    eta = drop(predict(fit, x[-rows, ], s = "lambda.min")),
    genes = unname(fit$nzero[fit$lambda == fit$lambda.min])
  )
})
jsonlite::write_json(fits, file.path(folder, "fits.json"), auto_unbox = TRUE, digits = 6)
