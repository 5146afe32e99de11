# Writes table.csv and expected.json, from this folder: Rscript expected.R
suppressMessages({library(mgcv); library(quantreg); library(jsonlite)})
set.seed(1)
n <- 300
d <- data.frame(
  x = sample(round(10 * ((1:25) / 25)^1.5, 2), n, TRUE), month = sample(12, n, TRUE),
  u = sample(c(0, 1, 2, 4, 5, 7, 8, 11), n, TRUE), v = sample(seq(100, 700, 100), n, TRUE),
  z = round(rnorm(n), 2), group = sample(c("a", "b", "c"), n, TRUE),
  site = sprintf("s%02d", sample(20, n, TRUE)),
  w = round(runif(n, 0.5, 3), 2), time = round(runif(n, 1, 9), 1), total = sample(5:30, n, TRUE),
  stringsAsFactors = TRUE
)
linear <- with(d, 0.5 * sin(x / 2) * as.integer(group) / 2 + 0.3 * cos(pi * month / 6) + 0.2 * z +
  0.4 * sin(u / 3) * v / 700 + rnorm(20, sd = 0.3)[site])
d <- transform(d,
  amount = round(linear + rnorm(n, sd = 0.6 / sqrt(w)), 3), event = rbinom(n, 1, plogis(2 * linear)),
  successes = rbinom(n, total, plogis(linear)), cases = rpois(n, time * exp(linear)),
  count = rnbinom(n, mu = 4 * exp(linear), size = 3), cost = round(rgamma(n, 4, 4 / exp(linear)), 3)
)
write.csv(d, "table.csv", row.names = FALSE, quote = FALSE)

# A surface's penalty in one direction is averaged over the observed values of the other.
margin <- function(term, knots) smoothCon(term, d, knots, scale.penalty = FALSE)[[1]]
first <- margin(s(u, bs = "cr", k = 8), list(u = sort(unique(d$u))))
second <- margin(s(v, bs = "cr", k = 7), list(v = sort(unique(d$v))))
d$surface <- tensor.prod.model.matrix(list(first$X, second$X))
penalties <- list(
  kronecker(first$S[[1]], crossprod(second$X) / n), kronecker(crossprod(first$X) / n, second$S[[1]])
)

families <- list(
  gaussian = list("amount ~", gaussian(), d$w), binomial = list("event ~", binomial(), NULL),
  trials = list("successes / total ~", binomial(), d$total),
  poisson = list("cases ~ offset(log(time)) +", poisson(), NULL),
  `negative-binomial` = list("count ~", negbin(3), NULL), gamma = list("cost ~", Gamma("log"), d$w)
)
terms <- list(
  smooth = list("s(x, bs = 'cr', k = 25)", 5), cyclic = list("s(month, bs = 'cc', k = 13)", 8),
  by = list("group + s(x, bs = 'cr', k = 25, by = group)", c(20, 2, 0.5)),
  surface = list("surface - 1", c(30, 4e7)), random = list("s(site, bs = 're')", 6)
)
control <- gam.control(scalePenalty = FALSE, scale.est = "pearson", epsilon = 1e-12)
knots <- list(x = sort(unique(d$x)), month = 1:13)
fitted_by <- function(family, term, sp = NULL, ...) {
  is_surface <- startsWith(term, "surface")
  d$weight <- if (is.null(family[[3]])) 1 else family[[3]]
  gam(as.formula(paste(family[[1]], "z +", term)), family[[2]], d, weights = weight, knots = knots,
    control = control, sp = if (!is_surface) sp,
    paraPen = if (is_surface) list(surface = c(penalties, list(sp = sp))), ...)
}
equal_penalties <- lapply(families, function(family) lapply(terms, function(term) {
  fit <- fitted_by(family, term[[1]], sp = term[[2]])
  found <- predict(fit, se.fit = TRUE)
  list(lam = term[[2]], linear = unname(found$fit[1:6]), errors = unname(found$se.fit[1:6]),
    deviance = deviance(fit), df = sum(fit$edf))
}))
by_reml <- lapply(terms[-4], function(term) {
  fit <- fitted_by(families$gaussian, term[[1]], method = "REML")
  list(df = unname(summary(fit)$edf), p_values = unname(summary(fit)$s.pv))
})

families$`negative-binomial`[[2]] <- MASS::negative.binomial(3)
without_smooths <- lapply(names(families), function(name) {
  family <- families[[name]]
  d$weight <- if (is.null(family[[3]])) 1 else family[[3]]
  d$group <- relevel(d$group, "b")
  fit <- glm(as.formula(paste(family[[1]], "z + group")), family[[2]], d, weights = weight,
    control = list(epsilon = 1e-14, maxit = 100))
  # The negative binomial has no dispersion, and its θ counts as a parameter.
  is_counted <- name == "negative-binomial"
  found <- unname(coef(summary(fit, dispersion = if (is_counted) 1)))
  list(estimates = found[, 1], errors = found[, 2], deviance = deviance(fit),
    p_values = found[, 4], null_deviance = fit$null.deviance, aic = AIC(fit) + 2 * is_counted)
})
names(without_smooths) <- names(families)
small <- lm(amount ~ z, d, weights = w)
nested <- anova(small, update(small, ~ . + group))

quantiles <- lapply(c(`0.05` = 0.05, `0.5` = 0.5, `0.9` = 0.9), function(share) {
  unname(coef(rq(cost ~ x + I(x^2) + z, share, d, weights = w)))
})
gag <- MASS::GAGurine
ages <- c(0.5, 1, 2, 5, 10, 14)
centiles <- lapply(c(`5` = 0.05, `50` = 0.5, `95` = 0.95), function(share) {
  fits <- lapply(1:8, function(df) rq(log(GAG) ~ splines::ns(sqrt(Age), df), share, gag))
  fit <- fits[[which.min(sapply(fits, AIC))]]
  found <- predict(fit, data.frame(Age = ages), interval = "confidence", se = "nid")
  list(at = ages, lower = exp(unname(found[, "lower"])), upper = exp(unname(found[, "higher"])))
})

write_json(
  list(
    source = paste(R.version.string, "with mgcv", packageVersion("mgcv"), "and quantreg",
      packageVersion("quantreg")),
    equal_penalties = equal_penalties, by_reml = by_reml, without_smooths = without_smooths,
    nested = list(f = nested$F[2], p_value = nested$`Pr(>F)`[2]), quantiles = quantiles,
    gagurine = centiles
  ),
  "expected.json", auto_unbox = TRUE, digits = I(10), pretty = TRUE
)
