# Writes inputs and reference values for test_reference.py. Run in this folder: Rscript make.R
suppressMessages({library(limma); library(survival)})
set.seed(1)
n <- 40
genes <- 12
samples <- data.frame(
  sample = sprintf("s%02d", 1:n), group = rep(0:1, n / 2), patient = rep(sprintf("p%02d", 1:(n / 2)), each = 2),
  age = round(rnorm(n, 60, 8)), site = sample(c("a", "b", "c"), n, TRUE), dose = round(rnorm(n), 2)
)
samples$time <- ceiling(4 * rexp(n, exp((samples$age - 60) / 12)))  # many ties
samples$event <- rbinom(n, 1, 0.7)
x <- matrix(rnorm(genes * n), genes, dimnames = list(sprintf("g%02d", 1:genes), samples$sample))
x <- x + outer(rnorm(genes), samples$group) + outer(rnorm(genes), samples$age / 10) +
  matrix(rnorm(genes * n / 2), genes)[, rep(1:(n / 2), each = 2)]
x <- round(x, 3)

ordinary_t <- function(design, formula) {
  fit <- lmFit(x, model.matrix(formula, samples))
  t <- fit$coefficients[, 2] / fit$stdev.unscaled[, 2] / fit$sigma
  data.frame(design, gene = rownames(x), effect = fit$coefficients[, 2], statistic = t,
             p = 2 * pt(-abs(t), fit$df.residual))
}
score_test <- function(design, covariates) {
  fit <- function(terms, data, ...) coxph(reformulate(terms, "Surv(time, event)"), data, ties = "breslow", ...)
  start <- if (length(covariates)) coef(fit(covariates, samples, eps = 1e-11))
  rows <- lapply(rownames(x), function(gene) {
    data <- cbind(samples, value = x[gene, ])
    still <- fit(c("value", covariates), data, init = c(0, start), iter.max = 0)
    effect <- (vcov(still) %*% colSums(as.matrix(residuals(still, "score"))))[1]
    data.frame(design, gene, effect, statistic = sign(effect) * sqrt(still$score),
               p = pchisq(still$score, 1, lower.tail = FALSE))
  })
  do.call(rbind, rows)
}
results <- list(
  ordinary_t("groups", ~group), ordinary_t("groups adjusted", ~ group + age + site),
  ordinary_t("paired", ~ group + patient), ordinary_t("paired adjusted", ~ group + patient + dose),
  ordinary_t("continuous adjusted", ~ dose + age + site),
  score_test("survival", NULL), score_test("survival adjusted", c("age", "site"))
)
results <- do.call(rbind, lapply(results, function(one) cbind(one, q = p.adjust(one$p, "BH"))))
write.csv(x, "expression.csv", quote = FALSE)
write.csv(samples, "samples.csv", quote = FALSE, row.names = FALSE)
writeLines(c(paste("# limma", packageVersion("limma"), "and survival", packageVersion("survival")),
             capture.output(write.csv(format(results, digits = 8, trim = TRUE), quote = FALSE, row.names = FALSE))), "expected.csv")
