"""The smoothing spline: the fit to the data, against a penalty on curvature."""
