/* Reading an image or a volume at computed coordinates, which span it from -1 to 1, last axis first. */
#ifndef TINE_IMPORT_GRID_SAMPLE_H
#define TINE_IMPORT_GRID_SAMPLE_H

#include "ir/graph.h"

typedef enum { SAMPLE_LINEAR, SAMPLE_NEAREST, SAMPLE_CUBIC } SampleMethod;
typedef enum { OUTSIDE_ZEROS, OUTSIDE_BORDER, OUTSIDE_REFLECTED } Outside;

typedef struct {
    SampleMethod method;
    Outside outside;
    bool align_corners;
} GridSample;

/* [batch, channels, sizes...] at [batch, points..., coordinates] gives [batch, channels, points...]. */
Value *grid_sample(Graph *graph, Value *image, Value *grid, GridSample sampling);

/* The centres of the pixels of an image of these sizes, through [batch, coordinates, coordinates + 1]. */
Value *affine_grid(Graph *graph, Value *matrices, Shape sizes, bool align_corners);

#endif
