# Writes survey.csv and survey.json, from this folder: Rscript survey.R
# The file is every fourth row of bfi in psychTools (Revelle, Wilt and Rosenthal 2010, the SAPA
# project, with items from Goldberg's public-domain IPIP), with three levels of education.
suppressMessages({library(psych); library(car); library(emmeans)})
raw <- psychTools::bfi[seq(1, 2800, by = 4), ]
education <- c("School", "School", "College", "Degree", "Degree")[raw$education]
survey <- data.frame(id = rownames(raw), education, age = raw$age, raw[1:25])
write.csv(survey, "survey.csv", row.names = FALSE, quote = FALSE, na = "")

# The first factor is flipped, and O4 is taken out of its scale.
keys <- list(
  Stability = c("-N1", "-N2", "-N3", "-N4", "-N5"), Extraversion = c("-E1", "-E2", "E3", "E4", "E5"),
  Diligence = c("C1", "C2", "C3", "-C4", "-C5"), Warmth = c("-A1", "A2", "A3", "A4", "A5"),
  Openness = c("O1", "-O2", "O3", "-O5")
)
scored <- scoreItems(keys, survey[-(1:3)], impute = "none")
scales <- scored$scores
scales[sweep(scored$missing, 2, lengths(keys) / 2, ">")] <- NA
data <- na.omit(data.frame(scales, education = factor(education), age = survey$age))
model <- lm(as.matrix(data[names(keys)]) ~ age + education, data)

contrasts <- list(
  "College - Degree" = "educationDegree", "College - School" = "educationSchool",
  "Degree - School" = "educationDegree = educationSchool"
)
joint <- sapply(contrasts, function(hypothesis) {
  test <- linearHypothesis(model, hypothesis)
  roots <- Re(eigen(solve(test$SSPE, test$SSPH))$values)
  f <- car:::Pillai(roots, test$df, test$df.residual)
  c(f = f[2], df1 = f[3], df2 = f[4], p = pf(f[2], f[3], f[4], lower.tail = FALSE))
})
differences <- sapply(names(keys), function(scale) {
  means <- emmeans(lm(data[[scale]] ~ age + education, data), "education")
  found <- summary(pairs(means, adjust = "tukey"))
  list(estimate = found$estimate, t = found$t.ratio, p = found$p.value)
}, simplify = FALSE)

expected <- list(
  source = paste("psych", packageVersion("psych"), "car", packageVersion("car"), "emmeans", packageVersion("emmeans")),
  n = nrow(data), alphas = as.list(scored$alpha[1, ]), pairs = names(contrasts),
  joint = data.frame(t(joint), holm = p.adjust(joint["p", ], "holm"), row.names = NULL),
  differences = differences
)
jsonlite::write_json(expected, "survey.json", auto_unbox = TRUE, digits = 7)
