"""The smoothing spline: least squares with a penalty on curvature."""
