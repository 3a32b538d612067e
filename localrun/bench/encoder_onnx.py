"""Runs the model in a folder with ONNX Runtime, on one thread, for encoder.go to compare with.

It reads a JSON list of token ids on each line, and answers with the CPU time of one run and the
first token's state. The graph is built from the weights in float32, with the fused operators that
ONNX Runtime's optimizer for transformers gives a BERT model.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper


def read_weights(path: Path) -> dict[str, Any]:
    data = np.memmap(path, mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    header = json.loads(data[8:start].tobytes())
    weights = {}
    for name, tensor in header.items():
        if name != "__metadata__":
            raw = data[start:][slice(*tensor["data_offsets"])]
            bits = raw.view("<u2").astype("<u4") << 16 if tensor["dtype"] == "BF16" else raw
            weights[name] = bits.view("<f4").reshape(tensor["shape"])
    return weights


def build(config: dict[str, Any], weights: dict[str, Any]) -> bytes:
    nodes: list[Any] = []
    constants: list[Any] = []

    def node(op: str, *inputs: Any, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"constant{len(constants)}"))
            names.append(value if isinstance(value, str) else constants[-1].name)
        domain = "" if op in ("Gather", "MatMul") else "com.microsoft"
        nodes.append(helper.make_node(op, names, [f"value{len(nodes)}"], domain=domain, **attributes))
        return str(nodes[-1].output[0])

    def add_and_normalize(a: str, b: str, norm: str, bias: Any) -> str:
        return node("SkipLayerNormalization", a, b, weights[norm + ".weight"], weights[norm + ".bias"], bias, epsilon=config["layer_norm_eps"])

    def output(x: str, residual: str, name: str) -> str:
        return add_and_normalize(node("MatMul", x, weights[name + ".dense.weight"].T), residual, name + ".LayerNorm", weights[name + ".dense.bias"])

    words = node("Gather", weights["embeddings.word_embeddings.weight"], "ids")
    positions = node("Gather", weights["embeddings.position_embeddings.weight"], "positions")
    x = add_and_normalize(words, positions, "embeddings.LayerNorm", weights["embeddings.token_type_embeddings.weight"][0])
    for i in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{i}."
        weight, bias = (np.concatenate([weights[f"{layer}attention.self.{m}.{p}"] for m in ("query", "key", "value")]) for p in ("weight", "bias"))
        x = output(node("Attention", x, weight.T, bias, num_heads=config["num_attention_heads"]), x, layer + "attention.output")
        expanded = node("MatMul", x, weights[layer + "intermediate.dense.weight"].T)
        x = output(node("BiasGelu", expanded, weights[layer + "intermediate.dense.bias"]), x, layer + "output")

    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in ("ids", "positions")]
    graph = helper.make_graph(nodes, "encoder", inputs, [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)], constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def main() -> None:
    folder = Path(sys.argv[1])
    config = json.loads((folder / "config.json").read_text())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(build(config, read_weights(folder / "model.safetensors")), options, providers=["CPUExecutionProvider"])
    first_position = 2 if config["model_type"] == "xlm-roberta" else 0
    for line in sys.stdin:
        ids = np.array([json.loads(line)], dtype=np.int64)
        feed = {"ids": ids, "positions": first_position + np.arange(ids.size, dtype=np.int64)[None]}
        began = time.process_time_ns()
        (states,) = session.run(None, feed)
        used = time.process_time_ns() - began
        print(json.dumps({"version": onnxruntime.__version__, "cpu": used, "state": states[0, 0].tolist()}), flush=True)


if __name__ == "__main__":
    main()
