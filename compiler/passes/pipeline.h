/* The passes one by one, and the lists of rules that several of them share. */
#ifndef TINE_PASSES_PIPELINE_H
#define TINE_PASSES_PIPELINE_H

#include "passes/rewrite.h"

void remove_dead_code(Graph *graph);
void fold_constants(Graph *graph);
void merge_duplicates(Graph *graph);
void recover_recurrent_layers(Graph *graph);
void simplify(Graph *graph);
void merge_scales(Graph *graph);
void recover_activations(Graph *graph);
void recover_norms(Graph *graph);
void undo_widening(Graph *graph);
void recover_attention(Graph *graph);
void recover_spectra(Graph *graph);
void sink_transposes(Graph *graph);
void sink_reshapes(Graph *graph);
void fold_into_layers(Graph *graph);
void fold_integer_pads(Graph *graph);
void prune_channels(Graph *graph);
void hoist_slices(Graph *graph);
void spell_out_roundings(Graph *graph);
void fuse_activations(Graph *graph);
void fuse_residuals(Graph *graph);
void split_states(Graph *graph);
void share_concat_prefixes(Graph *graph);
void split_casts(Graph *graph);

Value *merge_transposes(Graph *graph, Node *node);

extern const Rule view_rules[], concat_rules[], arithmetic_rules[], rounding_rules[], spectrum_rules[];
extern const Rule transpose_rules[], window_rules[];
extern const Rule layer_input_rules[], norm_operand_rules[], attention_operand_rules[];

/* What tidies up after any other rule. */
#define SIMPLE_RULES view_rules, concat_rules, arithmetic_rules, rounding_rules, spectrum_rules, window_rules

#endif
