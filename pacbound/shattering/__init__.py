"""Shattering: VC dimensions of classes, matrices and point sets, with witnesses."""
