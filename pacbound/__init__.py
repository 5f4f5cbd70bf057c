"""How much data is enough, and how wrong can a learned rule be?"""

__version__ = "1.0.0"
