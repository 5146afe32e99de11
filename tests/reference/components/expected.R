# Writes expected.json and the two tables. Run it in this folder.
# It needs FactoMineR, missMDA, norm, carData and jsonlite.
library(FactoMineR)
plain <- function(x) unname(as.matrix(x))
write.csv(carData::Prestige, "prestige.csv", quote = FALSE, na = "")
write.csv(mtcars, "mtcars.csv", quote = FALSE)

of_pca <- function(table, active, numeric, categorical, rows, standardize) {
  table <- table[c(active, numeric, categorical)]
  table[categorical] <- lapply(table[categorical], factor)
  fit <- PCA(table, scale.unit = standardize, ncp = 3, graph = FALSE, ind.sup = rows,
             quanti.sup = match(numeric, names(table)), quali.sup = match(categorical, names(table)))
  if (anyNA(fit$quali.sup$eta2)) # FactoMineR has none for a variable with missing values
    fit$quali.sup$eta2[1, ] <- apply(fit$ind$coord, 2, function(s) summary(lm(s ~ table[-rows, categorical]))$r.squared)
  groups <- data.frame(table[-rows, categorical[1]], fit$ind$coord)
  outlines <- coord.ellipse(na.omit(groups), level.conf = 0.95, npoint = 9)$res
  list(
    active = active, numeric = I(numeric), categorical = I(categorical), rows = rows,
    standardize = standardize, eigenvalues = unname(fit$eig[, 1]),
    variables = lapply(fit$var[c("cor", "cos2", "contrib")], plain),
    observations = lapply(fit$ind[c("coord", "cos2", "contrib")], plain),
    supplementary_observations = lapply(fit$ind.sup[c("coord", "cos2")], plain),
    supplementary_numeric = lapply(fit$quanti.sup[c("cor", "cos2")], plain),
    supplementary_categories = lapply(fit$quali.sup[c("coord", "cos2", "v.test", "eta2")], plain),
    ellipses = plain(outlines[-1])
  )
}
occupation <- c("education", "income", "women")
design <- c("disp", "hp", "drat", "wt", "qsec", "carb")
pca <- list(
  prestige = of_pca(carData::Prestige, occupation, c("prestige", "census"), "type", c(2, 24), TRUE),
  mtcars = of_pca(mtcars, design, "mpg", c("cyl", "am"), 29:31, TRUE),
  mtcars_covariance = of_pca(mtcars, design, "mpg", c("cyl", "am"), 29:31, FALSE)
)

# Imputation, on the rows of airquality with fewer than half of their values missing.
air <- as.matrix(airquality[1:4])
air <- air[rowSums(is.na(air)) < 2, ]
sums <- norm::prelim.norm(air)
em <- norm::getparam.norm(sums, norm::em.norm(sums, showits = FALSE, criterion = 1e-12))
cars <- as.matrix(mtcars)
set.seed(1)
cells <- sort(sample(length(cars), 30))
cars[cells] <- NA
filled <- missMDA::imputePCA(cars, ncp = missMDA::estim_ncpPCA(cars)$ncp, threshold = 1e-12)$completeObs
of_filled <- PCA(filled, ncp = 2, graph = FALSE)
imputation <- list(
  airquality = list(means = unname(em$mu), covariance = plain(em$sigma)),
  mtcars = list(cells = cells, filled = filled[cells], eigenvalues = unname(of_filled$eig[, 1]),
                loadings = plain(of_filled$var$cor), scores = plain(of_filled$ind$coord))
)

# Ridge CCA from its definition, as the generalised eigenproblem that CCA::rcc solves.
weights_of <- function(x, y, ridge) {
  xx <- cov(x) + ridge * diag(ncol(x))
  yy <- cov(y) + ridge * diag(ncol(y))
  solved <- eigen(solve(xx, cov(x, y)) %*% solve(yy, cov(y, x)))
  a <- Re(solved$vectors[, 1:3])
  b <- solve(yy, cov(y, x)) %*% a
  unit <- function(w, z) sweep(w, 2, apply(z %*% w, 2, sd), "/")
  list(regularised = sqrt(Re(solved$values[1:3])), a = unit(a, x), b = unit(b, y))
}
of_cca <- function(rows, left, right, ridge) {
  x <- scale(mtcars[rows, left])
  y <- scale(mtcars[rows, right])
  fit <- weights_of(x, y, ridge)
  fold <- (rank(rowSums(cbind(x, y)^2)) - 1) %% 10
  u <- v <- matrix(0, nrow(x), 3)
  for (held in split(seq_along(fold), fold)) {
    rest <- weights_of(x[-held, ], y[-held, ], ridge)
    u[held, ] <- sweep(x[held, , drop = FALSE], 2, colMeans(x[-held, ])) %*% rest$a
    v[held, ] <- sweep(y[held, , drop = FALSE], 2, colMeans(y[-held, ])) %*% rest$b
  }
  list(rows = rows, left = left, right = right, ridge = ridge, regularised = fit$regularised,
       correlations = diag(cor(x %*% fit$a, y %*% fit$b)),
       cross_validated = colSums(u * v) / sqrt(colSums(u^2) * colSums(v^2)),
       left_weights = plain(fit$a), right_weights = plain(fit$b),
       left_cross_loadings = plain(cor(x, y %*% fit$b)))
}
left <- c("cyl", "disp", "hp", "drat", "wt", "vs", "am", "gear")
right <- c("mpg", "qsec", "carb")
cca <- list(
  ordinary = of_cca(1:32, left, right, 0),
  ridge = of_cca(1:32, left, right, 0.3),
  more_columns_than_rows = of_cca(c(1, 3, 5, 7, 10, 18, 31), left, right, 0.5)
)

versions <- sapply(c("base", "FactoMineR"), function(name) as.character(packageVersion(name)))
jsonlite::write_json(list(versions = as.list(versions), pca = pca, imputation = imputation, cca = cca),
                     "expected.json", digits = I(10), auto_unbox = TRUE)
