/* What the lowerings of a linear layer's forms share. */
#ifndef TINE_OPS_LINEAR_LOWER_H
#define TINE_OPS_LINEAR_LOWER_H

#include "ops/linear_layer.h"

typedef struct {
    Lowering *lowering;
    const Node *node;
    const Linear *linear;
    LinearLayer layer;
    View x, residual, output;
} Job;

/* Without its views. */
Job linear_job(Lowering *lowering, const Node *node);

int64_t pixel_stride(View view);
bool is_pointwise(const LinearLayer *layer);
bool is_depthwise(const LinearLayer *layer);
/* With several filters per channel, each gets a copy of its channel. */
View depthwise_input(const Job *job);
/* For the float forms: [taps][channels]. */
View weights_by_tap(const Job *job);

int64_t patch_block(const Job *job, const Packing *packing);
/* For an input whose rows already are patches, and so need no scratch. */
int64_t direct_block(const Job *job, const Packing *packing, int64_t rows, int64_t depth);
void set_patch_fields(const Job *job, Step *step, int64_t block);
/* Lets threads share the columns. `strides` are each operand's, per column. */
void allow_column_parts(const Job *job, Step *step, int panel, Strides strides);

/* A channel's bias, less `zero_point` times its weights. */
int64_t folded_bias(const Job *job, int64_t channel, int32_t zero_point);

/* Of the narrow form. Rows of each channel's folded bias, of its multiplier, and of its shift. */
Tensor channel_parameters(const Job *job, int32_t zero_point);
tine_output_s8 narrow_output(const Job *job);

bool suits_depthwise_lines(const Job *job);
Step *lower_depthwise_lines(const Job *job);
bool suits_depthwise_strips(const Job *job);
Step *lower_depthwise_strips(const Job *job);
bool suits_conv_columns(const Job *job);
/* Of the product's fields it sets only the stride of the rows. */
Step *call_conv_columns(const Job *job, View parameters);
/* Whether the node is a dense layer whose weights are not negative, and lie in narrow bands. */
bool is_banded(const Lowering *lowering, const Node *node);
void lower_banded_dense(const Job *job);
bool suits_winograd(const Job *job);
void lower_winograd(const Job *job);
Step *lower_float_linear(const Job *job);
Step *lower_narrow_linear(const Job *job);
Step *lower_half_linear(const Job *job);
Step *lower_wide_linear(const Job *job);
Step *lower_dsp_linear(const Job *job);

/* Sets the step's `channels` if its layer could be lowered in slices of them instead. */
void offer_slices(const Job *job, Step *step);
/* False if no slices were chosen for the layer. `lower` makes one step of each. */
typedef void LayerLowerer(Lowering *lowering, const Node *node);
bool lower_in_slices(const Job *job, LayerLowerer *lower);

#endif
