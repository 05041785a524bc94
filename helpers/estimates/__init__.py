"""The arithmetic: each estimator is a short function of the losses of refitted models."""
