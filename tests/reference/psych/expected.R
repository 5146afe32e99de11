# Writes expected.json from the bundled tables. Run it in this folder, with psych, GPArotation and jsonlite.
library(psych)
read <- function(name) read.csv(file.path("../../../datasets/tables", paste0(name, ".csv")))
items <- read("bfi")[paste0(rep(c("A", "C", "E", "N", "O"), each = 5), 1:5)]
tests <- read("holzinger_swineford")[paste0("x", 1:9)]

# With pairwise deletion, fa() counts all rows as n. `n` is the harmonic mean of the pairs' counts.
factors <- function(data, count, method) {
  pairs <- pairwiseCount(data)
  n <- harmonic.mean(pairs[upper.tri(pairs)])
  fit <- fa(cor(data, use = "pairwise"), count, n.obs = n, fm = method, min.err = 1e-9, max.iter = 2000)
  list(
    n = n, loadings = unname(unclass(fit$loadings)), factor_correlations = unname(fit$Phi),
    chi_square = fit$STATISTIC, df = fit$dof, p_value = fit$PVAL, rmsea = fit$RMSEA[[1]],
    rmsea_interval = unname(fit$RMSEA[2:3]), tli = fit$TLI, bic = fit$BIC
  )
}

scales <- function(data, keys) {
  scored <- scoreItems(keys, data, impute = "none")
  each <- lapply(keys, function(key) {
    own <- sub("^-", "", key)
    found <- alpha(data[own], keys = ifelse(startsWith(key, "-"), -1, 1), warnings = FALSE)
    list(
      key = key, alpha = found$total$raw_alpha, standardised_alpha = found$total$std.alpha,
      alpha_interval = c(found$feldt$lower.ci[[1]], found$feldt$upper.ci[[1]]),
      rest_correlations = found$item.stats$r.drop, alpha_without = found$alpha.drop$raw_alpha,
      first_scores = unname(found$scores[1:70])
    )
  })
  list(
    each = each, alphas = as.vector(scored$alpha), correlations = unname(scored$cor),
    first_scores = unname(scored$scores[1:70, ])
  )
}

big_five <- list(
  Neuroticism = c("N1", "N2", "N3", "N4", "N5"), Extraversion = c("-E1", "-E2", "E3", "E4", "E5"),
  Conscientiousness = c("C1", "C2", "C3", "-C4", "-C5"), Agreeableness = c("-A1", "A2", "A3", "A4", "A5"),
  Openness = c("O1", "-O2", "O3", "O4", "-O5")
)
# A5 is moved, O4 is taken out, C3 is reversed, and the first factor is flipped.
edited <- list(
  Stability = c("-N1", "-N2", "-N3", "-N4", "-N5"), Extraversion = c(big_five$Extraversion, "A5"),
  Conscientiousness = c("C1", "C2", "-C3", "-C4", "-C5"), Agreeableness = c("-A1", "A2", "A3", "A4"),
  Openness = c("O1", "-O2", "O3", "-O5")
)
abilities <- list(Verbal = c("x4", "x5", "x6"), Visual = c("x1", "x2", "x3"), Speed = c("x7", "x8", "x9"))

expected <- list(
  source = paste("psych", packageVersion("psych"), "in", R.version.string),
  fa = list(
    "data=bfi&factors=5&method=minres" = factors(items, 5, "minres"),
    "data=bfi&factors=5&method=minres&missing=listwise" = factors(na.omit(items), 5, "minres"),
    "data=holzinger_swineford&factors=3&method=minres" = factors(tests, 3, "minres"),
    "data=holzinger_swineford&factors=2&method=minres" = factors(tests, 2, "minres"),
    "data=holzinger_swineford&factors=3&method=iterated-principal-factor" = factors(tests, 3, "pa"),
    "data=holzinger_swineford&factors=3&method=ml" = factors(tests, 3, "ml")
  ),
  scales = list(
    pairwise = scales(items, big_five), listwise = scales(na.omit(items), big_five),
    edited = scales(items, edited), abilities = scales(tests, abilities)
  )
)
jsonlite::write_json(expected, "expected.json", auto_unbox = TRUE, digits = 7)
