"""Tine beside ExecuTorch, ONNX Runtime and LiteRT; compare.py drives it."""
