"""The networks in PyTorch, the loop that trains either, and their weights as the reader wants them."""

import time

import numpy as np
import torch
from torch import nn

from spades_log.vision.network import IS_A_CENTRE, LAYERS


class Layers(nn.ModuleDict):
    def __init__(self) -> None:
        super().__init__()
        for name, layer in LAYERS.items():
            padding = 1 if layer.kernel == (3, 3) else 0
            convolution = nn.Conv2d(
                layer.inputs, layer.outputs, layer.kernel, layer.stride, padding, bias=layer.is_last
            )
            after = [] if layer.is_last else [nn.BatchNorm2d(layer.outputs), nn.ReLU(inplace=True)]
            self[f"layer_{name}"] = nn.Sequential(convolution, *after)
        # Few cells are a centre.
        self["layer_found"][0].bias.data[IS_A_CENTRE] = -4
        self.used: set[str] = set()

    def apply_layer(self, name, pictures):
        self.used.add(name)
        return self[f"layer_{name}"](pictures)

    def weights(self) -> dict[str, np.ndarray]:
        """Those of the layers that were used, each with its batch norm folded in."""
        arrays = {}
        for name in sorted(self.used):
            convolution, *after = self[f"layer_{name}"]
            weights, biases = convolution.weight, convolution.bias
            if after:
                scale = after[0].weight / (after[0].running_var + after[0].eps).sqrt()
                weights, biases = weights * scale[:, None, None, None], after[0].bias - after[0].running_mean * scale
            arrays[name] = weights.permute(2, 3, 1, 0).reshape(-1, len(weights)).detach().numpy().astype(np.float16)
            arrays[f"{name} biases"] = biases.detach().numpy().astype(np.float16)
        return arrays


def as_tensor(pictures: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(np.ascontiguousarray(pictures, np.float32)).permute(0, 3, 1, 2)


def train(losses_of_a_batch, steps: int, seed: int, on_report=lambda weights: None) -> dict[str, np.ndarray]:
    """`losses_of_a_batch` is given the layers and a random generator, and gives its losses by name."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    layers, rng, start = Layers().to(memory_format=torch.channels_last), np.random.default_rng(seed), time.time()
    optimizer = torch.optim.AdamW(layers.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, steps, pct_start=0.04, anneal_strategy="linear")
    recent = []
    for step in range(1, steps + 1):
        losses = losses_of_a_batch(layers, rng)
        optimizer.zero_grad()
        sum(losses.values()).backward()
        nn.utils.clip_grad_norm_(layers.parameters(), 5)
        optimizer.step()
        schedule.step()
        recent.append([loss.item() for loss in losses.values()])
        if step % max(1, steps // 40) == 0:
            means = ", ".join(f"{name} {mean:.3f}" for name, mean in zip(losses, np.mean(recent, axis=0), strict=True))
            print(f"{step} of {steps}, {time.time() - start:.0f} s: {means}", flush=True)
            recent.clear()
            on_report(layers.weights())
    return layers.weights()
