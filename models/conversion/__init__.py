"""Turns a Llama-architecture safetensors checkpoint into a quantised GGUF file."""
