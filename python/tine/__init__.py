"""Compiles PyTorch, ONNX and TFLite models into plain C for DSPs and microcontrollers."""

from tine._model import Model, compile
from tine._worker import Error, Note, Result

__all__ = ["Error", "Model", "Note", "Result", "compile"]
