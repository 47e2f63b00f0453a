/* The importer of PyTorch's exported programs, as torch.export.save writes them. */
#ifndef TINE_IMPORT_PT2_PT2_H
#define TINE_IMPORT_PT2_PT2_H

#include "formats/zip.h"
#include "import/model.h"

bool is_pt2(const Zip *zip);
Model import_pt2(Context *cx, const Zip *zip, const ImportOptions *options);

/* "aten.abs", ... */
Strings pt2_operators(Context *cx);

#endif
