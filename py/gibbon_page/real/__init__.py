"""Widgets with a real network. This package is downloaded with the widgets, not at the start."""
