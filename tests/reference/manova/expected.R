# Writes expected.json. Run it from the project's root: Rscript tests/reference/manova/expected.R
suppressMessages({library(car); library(emmeans); library(MASS); library(jsonlite)})
options(contrasts = c("contr.sum", "contr.poly"))
bundled <- function(name) read.csv(sprintf("datasets/tables/%s.csv", name), stringsAsFactors = TRUE, na.strings = c("", "NA"))

# Statistic, F, df1, df2 and p by each criterion, from the matrices that car returns.
criteria <- function(H, E, df, error_df) {
  roots <- Re(eigen(qr.coef(qr(E), H), symmetric = FALSE)$values)
  tests <- list(pillai = car:::Pillai, wilks = car:::Wilks, `hotelling-lawley` = car:::HL, roy = car:::Roy)
  lapply(tests, function(test) {
    found <- unname(test(roots, df, error_df))
    c(found, pf(found[2], found[3], found[4], lower.tail = FALSE))
  })
}
multivariate <- function(a) {
  terms <- setdiff(a$terms, "(Intercept)")
  sapply(terms, simplify = FALSE, function(term) {
    k <- match(term, a$terms)
    criteria(a$SSP[[k]], if (a$repeated) a$SSPE[[k]] else a$SSPE, a$df[k], a$error.df)
  })
}
hypothesis <- function(h) criteria(h$SSPH, h$SSPE, h$df, h$df.residual)$pillai
contrasts_of <- function(means, adjust = "tukey") {
  raw <- summary(pairs(means), adjust = "none")
  found <- summary(pairs(means), adjust = adjust, infer = TRUE)
  list(pair = as.character(found$contrast), estimates = found$estimate, standard_errors = found$SE, dfs = found$df,
       p_values = raw$p.value, corrected_p_values = found$p.value, lower = found$lower.CL, upper = found$upper.CL)
}
means_of <- function(means) with(summary(means), list(means = emmean, errors = SE))
joint_pairs <- function(model, term, by = NULL) {
  found <- mvcontrast(emmeans(model, c(term, by, "rep.meas")), "pairwise", mult.name = "rep.meas", by = by, adjust = "none")
  list(f = found$F.ratio, p_value = found$p.value)
}
each_response <- function(model, data, what) {
  lapply(setNames(nm = colnames(coef(model))), function(y) {
    what(do.call(lm, list(update(formula(model), paste(y, "~ .")), data = data)))
  })
}

baumann <- bundled("baumann")
model <- lm(cbind(post.test.1, post.test.2, post.test.3) ~ group + pretest.1 + pretest.2, baumann)
separate <- update(model, . ~ group * (pretest.1 + pretest.2))
differences <- list(c(0, 1, -1, 0, 0), c(0, 2, 1, 0, 0), c(0, 1, 2, 0, 0))
mancova <- list(
  terms = multivariate(Anova(model)),
  anova_f = each_response(model, baumann, function(m) Anova(m)[["F value"]][1:3]),
  slopes = each_response(model, baumann, function(m) unname(coef(summary(m))[4:5, 1:2])),
  means = each_response(model, baumann, function(m) means_of(emmeans(m, "group"))),
  joint = lapply(differences, function(row) hypothesis(linearHypothesis(model, row))),
  pairs = lapply(setNames(nm = c("tukey", "holm", "bonferroni")), function(adjust) {
    each_response(model, baumann, function(m) contrasts_of(emmeans(m, "group"), adjust))
  }),
  d = each_response(model, baumann, function(m) {
    with(summary(eff_size(emmeans(m, "group"), sigma(m), df.residual(m))), cbind(effect.size, lower.CL, upper.CL))
  }),
  equal_slopes = hypothesis(linearHypothesis(separate, matchCoefs(separate, ":"))),
  equal_slopes_of = multivariate(Anova(separate))[c("group:pretest.1", "group:pretest.2")]
)

penguins <- na.omit(bundled("penguins"))
model <- lm(cbind(bill_length_mm, bill_depth_mm) ~ species * sex + body_mass_g, penguins)
additive <- update(model, . ~ species + island + body_mass_g)
factorial <- list(
  `2` = multivariate(Anova(model)), `3` = multivariate(Anova(model, type = 3)),
  species = joint_pairs(model, "species"), species_by_sex = joint_pairs(model, "species", "sex"),
  by_sex = each_response(model, penguins, function(m) contrasts_of(emmeans(m, "species", by = "sex"))),
  females = hypothesis(linearHypothesis(model, c("species1 + species1:sex1", "species2 + species2:sex1"))),
  islands = joint_pairs(additive, "island")
)

# Welch's t, and the Games-Howell p-value.
bills <- split(penguins$bill_depth_mm, penguins$species)
welch <- t(combn(3, 2, function(pair) {
  test <- t.test(bills[[pair[1]]], bills[[pair[2]]])
  unname(c(test$statistic, test$parameter, test$p.value, ptukey(sqrt(2) * abs(test$statistic), 3, test$parameter, lower.tail = FALSE)))
}))

obk <- bundled("obrien_kaiser")
occasions <- list(hour = factor(1:5), phase = factor(c("pre", "post", "fup"), c("pre", "post", "fup")))
scores <- as.matrix(obk[-(1:2)])
repeated <- function(model, type) {
  a <- Anova(model, idata = expand.grid(occasions), idesign = ~ phase * hour, type = type)
  found <- suppressWarnings(summary(a, multivariate = FALSE))
  rows <- function(table) apply(unclass(table), 1, unname, simplify = FALSE)
  list(multivariate = multivariate(a), univariate = rows(found$univariate.tests),
       corrected = rows(found$pval.adjustments), mauchly = rows(found$sphericity.tests))
}
model <- lm(scores ~ treatment * gender, obk)
grid <- ref_grid(model, mult.levs = occasions)
ages <- data.frame(obk, age = (1:16 * 7) %% 11 - mean((1:16 * 7) %% 11))
measures <- list(
  `2` = repeated(model, 2), `3` = repeated(model, 3), no_groups = repeated(lm(scores ~ 1), 3),
  covariate = repeated(lm(scores ~ treatment + age, ages), 2),
  means = means_of(emmeans(grid, c("phase", "treatment"))),
  treatment = contrasts_of(emmeans(grid, "treatment")), hour = contrasts_of(emmeans(grid, "hour")),
  treatment_by_phase = contrasts_of(emmeans(grid, "treatment", by = "phase")),
  phase_by_treatment = contrasts_of(emmeans(grid, "phase", by = "treatment")),
  simple_treatment = test(pairs(emmeans(grid, "treatment", by = "phase")), joint = TRUE)$F.ratio
)

# lda breaks near ties at random, so the class is read from the posterior.
left_out <- function(x, groups) max.col(lda(x, groups, CV = TRUE)$posterior, "first")
classes <- list(
  baumann = left_out(baumann[4:6], baumann$group),
  penguins = left_out(penguins[c("bill_length_mm", "bill_depth_mm")], penguins$island),
  obrien_kaiser = left_out(obk[c("pre.1", "post.1", "fup.1")], obk$treatment)
)

versions <- sapply(c("car", "emmeans", "MASS"), function(name) paste(name, packageVersion(name)))
write_json(list(source = paste(c(R.version.string, versions), collapse = ", "), mancova = mancova, factorial = factorial,
                welch = welch, repeated = measures, classes = classes),
           "tests/reference/manova/expected.json", digits = I(10), auto_unbox = TRUE)
