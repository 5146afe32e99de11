# Writes expected.json. Run it in this folder: Rscript expected.R
items <- psych::bfi[, c("E1", "E2", "E3", "E4", "E5")]
keys <- list(E = c("-E1", "-E2", "E3", "E4", "E5"))
score <- function(...) {
  as.vector(psych::scoreItems(keys, items, impute = "none", min = 1, max = 6, ...)$scores)
}
# The first rows, and all those with a missing answer.
rows <- sort(union(1:10, which(!complete.cases(items))))
complete <- which(complete.cases(items))[1:20]
counts <- function(bins) as.vector(table(bins))
waiting <- faithful$waiting
chicks <- as.data.frame(ChickWeight)
wide <- reshape(chicks, v.names = "weight", idvar = "Chick", timevar = "Time", direction = "wide")
long <- reshape(psych::bfi, varying = list(c("A1", "A2"), c("C1", "C2")), v.names = c("A", "C"), direction = "long")
long <- long[order(long$id, long$time), ]
jsonlite::write_json(list(
  source = paste0("R ", getRversion(), " and psych ", packageVersion("psych")),
  rows = rows, means = score()[rows],
  complete = complete, sums = score(totals = TRUE)[complete],
  left = counts(cut(waiting, c(-Inf, 54, 70, 80, Inf), right = FALSE)),
  right = counts(cut(waiting, c(-Inf, 54, 70, 80, Inf))),
  quantile = counts(cut(waiting, quantile(waiting, 0:5 / 5), include.lowest = TRUE)),
  equal = counts(cut(waiting, 4)),
  z = as.vector(scale(waiting))[1:10],
  wide = unname(as.matrix(wide[c(1, 8, 18, 44, 50), -(1:2)])),
  long = unname(as.matrix(long[c(1:4, 5599:5600), c("id", "A", "C")]))
), "expected.json", digits = 12, na = "null", auto_unbox = TRUE)
