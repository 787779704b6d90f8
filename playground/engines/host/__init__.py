"""Installs engines that are Python packages, and runs them in worker processes."""
