"""The language model on llama.cpp's low-level API. Only `client` runs outside the child process."""
