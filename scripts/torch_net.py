"""Our usual net in PyTorch, to time beside `loa train`: tied lines of width 128, with a policy.

It has the same shapes and trains on random batches that are put on the device beforehand. It leaves out the factors
and does not read games. All of that favours it.
"""

import argparse
import time
from typing import NamedTuple

import torch
from torch import Tensor, nn

INPUTS = 131_202
VOTES = 9837 * 8
UNITS = 16
VIEWS = 16
# The lines that hold a piece, and the legal moves, in a typical position.
LINES = 33
MOVES = 30
POLICY_STRIDE = 4
WARM_UP_STEPS = 3


class Batch(NamedTuple):
    rows: Tensor
    targets: Tensor
    square_rows: Tensor
    votes: Tensor
    moves: Tensor


def random_batch(size: int) -> Batch:
    # Real games use a few patterns very often, which is kinder to the caches and to a sparse optimiser.
    rows = (torch.rand(size * VIEWS, LINES) ** 4 * INPUTS).long()
    rated = size // POLICY_STRIDE
    square_rows = 3 * torch.arange(64) + torch.randint(3, (rated, 64))
    return Batch(
        rows, torch.rand(size), square_rows, torch.randint(VOTES, (rated * 64, 4)), torch.randint(4096, (rated, MOVES))
    )


class Net(nn.Module):
    def __init__(self, is_sparse: bool) -> None:
        super().__init__()
        self.rows = nn.EmbeddingBag(INPUTS, UNITS, mode="sum", sparse=is_sparse)
        nn.init.uniform_(self.rows.weight, -0.02, 0.02)
        self.bias = nn.Parameter(torch.full((UNITS,), 0.2))
        self.output = nn.Linear(2 * UNITS, 1)
        self.squares = nn.Linear(VIEWS * UNITS, 64 * 3, bias=False)
        self.votes = nn.EmbeddingBag(VOTES, 1, mode="sum")
        self.moves = nn.Parameter(torch.zeros(4096))

    def forward(self, batch: Batch) -> Tensor:
        hidden = (self.rows(batch.rows) + self.bias).clamp(0, 1).view(-1, 2, VIEWS // 2, UNITS)
        value = self.output(hidden.square().sum(2).flatten(1)).flatten().sigmoid()
        scores = self.squares(hidden[::POLICY_STRIDE].flatten(1)).gather(1, batch.square_rows)
        scores = scores + self.votes(batch.votes).view(-1, 64)
        logits = scores.gather(1, batch.moves // 64) + scores.gather(1, batch.moves % 64) + self.moves[batch.moves]
        return nn.functional.mse_loss(value, batch.targets) - 0.003 * logits.log_softmax(1)[:, 0].mean()


def samples_per_second(is_sparse: bool, batches: list[Batch], steps: int, device: str) -> float:
    net = Net(is_sparse).to(device)
    dense = [parameter for parameter in net.parameters() if not (is_sparse and parameter is net.rows.weight)]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.AdamW(dense, fused=True)]
    if is_sparse:
        optimizers.append(torch.optim.SparseAdam([net.rows.weight]))

    def train(count: int) -> None:
        for step in range(count):
            net.zero_grad()
            net(batches[step % len(batches)]).backward()
            for optimizer in optimizers:
                optimizer.step()
        # Reading a weight waits for the device.
        net.bias[0].item()

    train(WARM_UP_STEPS)
    started = time.perf_counter()
    train(steps)
    return steps * len(batches[0].targets) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch", type=int, default=8192)
    parser.add_argument("--steps", type=int, default=8)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    batches = [Batch(*(part.to(args.device) for part in random_batch(args.batch))) for _ in range(4)]
    dense, sparse = (samples_per_second(is_sparse, batches, args.steps, args.device) for is_sparse in (False, True))
    print(f"{max(dense, sparse):.0f} positions/s, the faster of dense ({dense:.0f}) and sparse ({sparse:.0f})")


if __name__ == "__main__":
    main()
