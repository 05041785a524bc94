"""Scripts that build, check and publish the book. Run each as ``python -m tooling.NAME``."""
