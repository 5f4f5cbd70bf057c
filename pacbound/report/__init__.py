"""One result, many writers: text, JSON, CSV, LaTeX and plots."""
