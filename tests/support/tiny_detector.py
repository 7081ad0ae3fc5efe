"""Saves a tiny OWLv2 checkpoint with random weights: it has the real classes and files, and gives meaningless boxes."""

from string import ascii_lowercase


def save_tiny_owl(folder):
    import torch
    from transformers import CLIPTokenizer, Owlv2Config, Owlv2ForObjectDetection, Owlv2ImageProcessor, Owlv2Processor

    tokens = [
        "!",
        *ascii_lowercase,
        *(f"{letter}</w>" for letter in ascii_lowercase),
        "<|startoftext|>",
        "<|endoftext|>",
    ]
    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"bos_token_id": len(tokens) - 2, "eos_token_id": len(tokens) - 1}
    config = Owlv2Config(
        text_config=tower | ends | {"vocab_size": len(tokens), "max_position_embeddings": 32},
        vision_config=tower | {"image_size": 64, "patch_size": 16},
        projection_dim=16,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = Owlv2ForObjectDetection(config)
    model.box_head.dense2.weight.data.zero_()  # so that each box is its own patch of the padded square
    model.box_head.dense2.bias.data.zero_()
    for layer in (model.class_head.logit_shift, model.class_head.logit_scale):  # so that every box scores high
        layer.weight.data.zero_()
        layer.bias.data.fill_(0.5)
    model.save_pretrained(folder)
    tokenizer = CLIPTokenizer(vocab={token: number for number, token in enumerate(tokens)}, merges=[], pad_token="!")
    Owlv2Processor(Owlv2ImageProcessor(size={"height": 64, "width": 64}), tokenizer).save_pretrained(folder)
    return str(folder)
