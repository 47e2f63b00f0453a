"""torchaudio's wav2vec 2.0 at base size, with a layer-norm feature extractor and no head."""

import torchaudio
from torch import Tensor, nn


class Wav2Vec2(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = torchaudio.models.wav2vec2_model(
            extractor_mode="layer_norm",
            extractor_conv_layer_config=None,
            extractor_conv_bias=False,
            encoder_embed_dim=768,
            encoder_projection_dropout=0.0,
            encoder_pos_conv_kernel=128,
            encoder_pos_conv_groups=16,
            encoder_num_layers=12,
            encoder_num_heads=12,
            encoder_attention_dropout=0.0,
            encoder_ff_interm_features=3072,
            encoder_ff_interm_dropout=0.0,
            encoder_dropout=0.0,
            encoder_layer_norm_first=False,
            encoder_layer_drop=0.0,
            aux_num_out=None,
        )

    def forward(self, waveform: Tensor) -> Tensor:
        features: Tensor = self.model(waveform)[0]
        return features
