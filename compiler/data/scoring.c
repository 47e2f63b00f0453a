#include "data/scoring.h"

int64_t largest_at(const Tensor *tensor) {
    int64_t best = 0;
    for (int64_t i = 1; i < tensor_count(tensor); i++)
        if (get_real(tensor, i) > get_real(tensor, best)) best = i;
    return best;
}

/* A last frame that is mostly silence counts for little. */
static int64_t best_on_average(Context *cx, Tensor *const *outputs, Question question,
                               const Samples *samples) {
    Tensor sums = new_tensor(cx, plain_type(F64, outputs[0]->type.shape));
    for (int i = question.first; i < question.end; i++)
        for (int64_t j = 0; j < tensor_count(&sums); j++)
            ((double *)sums.data)[j] += (double)samples->calls.items[i].recorded * get_real(outputs[i], j);
    int64_t best = largest_at(&sums);
    release_tensor(cx, &sums);
    return best;
}

int count_correct(Context *cx, Tensor *const *outputs, Questions questions, const Samples *samples,
                  bool remembers) {
    int correct = 0;
    for (const Question *question = questions.items; question < questions.items + questions.count; question++)
        correct += question->label == (remembers || question->end == question->first + 1
                                           ? largest_at(outputs[question->end - 1])
                                           : best_on_average(cx, outputs, *question, samples));
    return correct;
}
