# Writes separation.json beside this file: logistic fits by glm, and Firth's by brglm2.
# Run in this folder:  Rscript separation.R
suppressMessages({library(brglm2); library(jsonlite)})
set.seed(1)
y <- rep(0:1, c(14, 10))
noise <- function() round(rnorm(24), 2)
x <- data.frame(
  overlapping = noise() + y,
  complete = round(runif(24), 2) + 1.2 * y,
  falling = -round(rexp(24), 2) * ifelse(y == 1, 1, -1) - 0.01 * y,
  tied = c(1:11, 12, 12, 12, 12, 12, 13:20),
  zeros = c(rep(0, 20), 3, 1, 8, 2),
  indicator = y,
  a = noise()
)
x$b <- round(-x$a + 2 * y - 1 + runif(24, -0.8, 0.8), 2)

models <- c(names(x), "a + b", "overlapping + zeros", "a + overlapping + a:overlapping")
fits <- lapply(setNames(models, models), function(model) {
  formula <- as.formula(paste("y ~", model))
  # Run to exhaustion, glm's deviance approaches the infimum where there is no maximum.
  plain <- suppressWarnings(glm(formula, binomial, x, epsilon = 1e-13, maxit = 200))
  firth <- glm(formula, binomial, x, method = "brglmFit", type = "AS_mean",
               epsilon = 1e-9, maxit = 5000, slowit = 0.5)
  stopifnot(firth$converged)
  separated <- max(abs(predict(plain))) > 20
  list(deviance = deviance(plain), separated = separated,
       coefficients = unname(coef(if (separated) firth else plain)))
})
versions <- list(R = format(getRversion()), brglm2 = format(packageVersion("brglm2")))
write_json(list(versions = versions, y = y, x = x, fits = fits), "separation.json",
           dataframe = "columns", digits = 10, auto_unbox = TRUE, pretty = TRUE)
