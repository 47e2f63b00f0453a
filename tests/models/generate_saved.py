"""Writes saved/*.pt: inputs for tests/cli/api/total.txt and twice.txt, as torch.save stores them."""

from pathlib import Path

import torch

FOLDER = Path(__file__).parent / "saved"
FOLDER.mkdir(exist_ok=True)

rows = torch.tensor([[1.0, 2.0], [3.0, 4.0]])
x, position = torch.ones(1, 4), torch.tensor([1])
torch.save(rows, FOLDER / "batch.pt")
torch.save(rows.T.contiguous().double().T.requires_grad_(), FOLDER / "strided.pt")
torch.save([row[None].bfloat16() for row in rows], FOLDER / "list.pt")
torch.save((x, position), FOLDER / "tuple.pt")
torch.save({"position": position, "note": "not a tensor", "x": x}, FOLDER / "named.pt")
torch.save([{"position": position, "x": x}], FOLDER / "nested.pt")
torch.save(rows.tolist(), FOLDER / "numbers.pt")
torch.save(rows, FOLDER / "old.pt", _use_new_zipfile_serialization=False)
