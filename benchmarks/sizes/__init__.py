"""Every method, analysis, command and page, on a small, a usual and a ten-times input."""
