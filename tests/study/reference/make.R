# Writes counts and edgeR's TMM log-CPM for test_counts.py. Run in this folder: Rscript make.R
suppressMessages(library(edgeR))
set.seed(2)
means <- outer(exp(rnorm(160, 4, 1.8)), exp(rnorm(8, 0, 0.6)))
means[1:25, 5:8] <- 6 * means[1:25, 5:8]  # changes the libraries' composition
counts <- matrix(rnbinom(length(means), mu = means, size = 6), nrow(means),
                 dimnames = list(sprintf("g%03d", 1:160), sprintf("s%d", 1:8)))
kept <- rowSums(cpm(counts) >= 10 / median(colSums(counts)) * 1e6) >= 2
fitted <- calcNormFactors(DGEList(counts[kept, ]))
write.csv(counts, "counts.csv", quote = FALSE)
writeLines(c(paste("# edgeR", packageVersion("edgeR")),
             capture.output(write.csv(round(cpm(fitted, log = TRUE), 5), quote = FALSE))), "log_cpm.csv")
