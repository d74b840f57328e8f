"""A few nonsense words make a language model give the wrong answer of your choice."""
