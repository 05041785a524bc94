"""The one place that checks the input, fits models on some rows and predicts others."""
