# Writes the embedded example from Bioconductor's multtest (Debian: r-bioc-multtest).
# Run from the project's root: Rscript scripts/make_example.R
data(golub, package = "multtest")
folder <- "src/genequorum/study/data"

# The descriptions are sentences. Keep their first words, and the probe to tell genes apart.
words <- trimws(gsub("[[:space:]]+", " ", gsub("[^A-Za-z0-9/+' -]", " ", sub(" [(\\[].*|, .*|; .*", "", golub.gnames[, 2]))))
short <- ifelse(nchar(words) > 32, sub(" [^ ]*$", "", substr(words, 1, 33)), words)
probes <- golub.gnames[, 3]
genes <- ifelse(is.na(short) | short == "" | short == probes, probes, paste0(short, " (", probes, ")"))
stopifnot(!anyDuplicated(genes))

samples <- sprintf("patient%02d", seq_len(ncol(golub)))
expression <- data.frame(genes, golub)
names(expression) <- c("gene", samples)
write.table(expression, gzfile(file.path(folder, "golub_expression.tsv.gz"), compression = 9),
            sep = "\t", quote = FALSE, row.names = FALSE)
write.csv(data.frame(sample = samples, leukemia = c("ALL", "AML")[golub.cl + 1]),
          file.path(folder, "golub_samples.csv"), quote = FALSE, row.names = FALSE)
