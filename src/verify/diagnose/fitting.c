#include "verify/diagnose/fitting.h"
#include "base/array.h"

#include <string.h>

/* The space that one kind of amount lies in. */
typedef struct space {
    size_t dimensions; /* 0: the seeds are all there is */
    double low, high;
    double step, finest; /* of the descent */
    double unit;         /* the step between round values */
    int32_t freedom;
    int32_t sure_units; /* 0, or the widest range of values that fit for which one value is given */
} space;

static const space SPACES[] = {
    [BLITREF_UNKNOWN_LEVEL] = {1, 0, 255, 8, 1, 1, 3, BLITREF_SURE_LEVELS},
    [BLITREF_UNKNOWN_SHARE] = {1, 0.02, 8, 0.1, 0.001, 0.01, 5, BLITREF_SURE_LEVELS},
    [BLITREF_UNKNOWN_COLOR] = {3, 0, 255, 32, 1, 1, 8, BLITREF_SURE_LEVELS},
    [BLITREF_UNKNOWN_SHIFT] = {2, -BLITREF_MAX_SIDE, BLITREF_MAX_SIDE, 2, 1.0 / 128, 1, 4,
                               BLITREF_SURE_STEPS},
    [BLITREF_UNKNOWN_FACTOR] = {1, 0.1, 10, 0.016, 0.00005, 0.01, 3, BLITREF_SURE_LEVELS},
    [BLITREF_UNKNOWN_FACTORS] = {2, 0.1, 10, 0.064, 0.00005, 0.01, 6, BLITREF_SURE_LEVELS},
    [BLITREF_UNKNOWN_DEGREES] = {1, -180, 180, 2, 1.0 / 256, 1, 3, BLITREF_SURE_STEPS},
    [BLITREF_UNKNOWN_TICKS] = {1, -BLITREF_MAX_TICK, BLITREF_MAX_TICK, 1, 1.0 / 512, 1, 2},
    [BLITREF_UNKNOWN_EXPONENT] = {1, 0.2, 4, 0.1, 0.001, 0.01, 3, BLITREF_SURE_LEVELS},
    [BLITREF_UNKNOWN_TEXELS] = {.freedom = 4},
    [BLITREF_UNKNOWN_SPRITE] = {.freedom = 4},
    [BLITREF_UNKNOWN_CELL] = {.freedom = 7},
    [BLITREF_UNKNOWN_ADVANCE] = {1, -64, 64, 0.25, 1.0 / 256, 1, 5},
    [BLITREF_UNKNOWN_PALETTE] = {.freedom = 20},
    [BLITREF_UNKNOWN_TONES] = {.freedom = 20},
};

enum { HEAT_SAMPLES = 16, FINALISTS = 8, MOST_MOVES = 64, USUAL_TICKS = 10, USUAL_CURVES = 7 };

typedef struct guess {
    double amounts[BLITREF_MAX_AMOUNTS];
    blitref_score score;
} guess;

typedef struct fit {
    blitref_residual *residual;
    const blitref_samples *samples;
    blitref_mistake *mistake;
    const space *space;
    size_t heat_samples;
    guess finalists[FINALISTS]; /* the best first */
    size_t finalist_count;
} fit;

static void score(const fit *f, guess *g, size_t samples, float limit) {
    for (size_t i = 0; i < f->space->dimensions && i < BLITREF_MAX_AMOUNTS; i++)
        g->amounts[i] = fmin(fmax(g->amounts[i], f->space->low), f->space->high);
    memcpy(f->mistake->amounts, g->amounts, sizeof g->amounts);
    g->score = blitref_samples_score(f->samples, samples, f->residual, f->mistake, limit);
}

/* Most seeds are out after a few samples. */
static void run_heat(void *context, double first, double second, double third) {
    fit *f = context;
    if (blitref_residual_spent(f->residual))
        return;
    const float limit = f->finalist_count == FINALISTS ? f->finalists[FINALISTS - 1].score.misfit : INFINITY;
    guess g = {{first, second, third}};
    score(f, &g, f->heat_samples, limit);
    if (g.score.misfit < limit)
        BLITREF_RANK(f->finalists, f->finalist_count, FINALISTS, g, score.misfit, <);
}

static bool improve(const fit *f, guess *best, guess g) {
    score(f, &g, BLITREF_MAX_SAMPLES, best->score.misfit);
    if (!(g.score.misfit < best->score.misfit))
        return false;
    *best = g;
    return true;
}

/* Along each axis, and in a plane or a space along the diagonals too, with ever smaller steps. */
static void descend(const fit *f, guess *best) {
    static const double directions[][BLITREF_MAX_AMOUNTS] = {{1, 0, 0},  {0, 1, 0}, {1, 1, 0},
                                                             {1, -1, 0}, {0, 0, 1}, {1, 1, 1}};
    static const size_t direction_counts[] = {0, 1, 4, 6};
    double step = f->space->step;
    for (size_t moves = 0;
         moves < MOST_MOVES && step >= f->space->finest && !blitref_residual_spent(f->residual); moves++) {
        bool moved = false;
        for (size_t d = 0; d < 2 * direction_counts[f->space->dimensions]; d++) {
            guess g = *best;
            for (size_t i = 0; i < BLITREF_MAX_AMOUNTS; i++)
                g.amounts[i] += (d % 2 ? -step : step) * directions[d / 2][i];
            moved |= improve(f, best, g);
        }
        step /= moved ? 1 : 2;
        /* Fine steps are for a guess that has come to explain something. */
        if (step < f->space->unit / 8 && best->score.cost > f->samples->cost_before * 9 / 10)
            break;
    }
}

/* Under a loss a descent stops at the edge of what fits, and the round number may lie on the far side. */
static guess best_on_grid(const fit *f, const guess *near, double steps_a_unit) {
    const uint32_t corners = blitref_residual_is_lossy(f->residual) ? 1U << f->space->dimensions : 1;
    guess best = {.score.misfit = INFINITY};
    for (uint32_t corner = 0; corner < corners; corner++) {
        guess g = *near;
        for (size_t i = 0; i < f->space->dimensions && i < BLITREF_MAX_AMOUNTS; i++) {
            const double steps = g.amounts[i] * steps_a_unit, nearest = round(steps);
            g.amounts[i] = (nearest + (corner >> i & 1 ? copysign(1, steps - nearest) : 0)) / steps_a_unit;
        }
        score(f, &g, BLITREF_MAX_SAMPLES, INFINITY);
        best = corner == 0 || g.score.misfit < best.score.misfit ? g : best;
    }
    return best;
}

static void round_off(const fit *f, guess *best) {
    static const double parts[] = {1, 2, 4, 10, 100};
    /* Under a loss a fit bends to the noise, by more the larger the error that it takes away. */
    const int64_t noise =
        best->score.cost + (blitref_residual_is_lossy(f->residual) ? 2 * f->samples->cost_before : 0);
    for (size_t p = 0; p < BLITREF_COUNT(parts) && f->space->unit / parts[p] > f->space->finest; p++) {
        const guess g = best_on_grid(f, best, parts[p] / f->space->unit);
        if (g.score.cost <= best->score.cost + noise / 32) {
            *best = g;
            return;
        }
    }
}

blitref_score blitref_fit_amounts(blitref_residual *residual, const blitref_samples *samples,
                                  blitref_mistake *mistake, blitref_effort effort) {
    const blitref_unknown unknown = mistake->form->unknown;
    if (unknown == BLITREF_UNKNOWN_PALETTE && !blitref_fit_palette(residual, mistake))
        return (blitref_score){0};
    if (unknown == BLITREF_UNKNOWN_NONE || unknown == BLITREF_UNKNOWN_PALETTE)
        return blitref_samples_score(samples, BLITREF_MAX_SAMPLES, residual, mistake, INFINITY);
    fit f = {residual, samples, mistake, &SPACES[unknown],
             SPACES[unknown].dimensions || unknown == BLITREF_UNKNOWN_SPRITE ||
                     unknown == BLITREF_UNKNOWN_CELL
                 ? HEAT_SAMPLES
                 : BLITREF_MAX_SAMPLES};
    if (effort == BLITREF_EFFORT_REFINE && f.space->dimensions > 0)
        run_heat(&f, mistake->amounts[0], mistake->amounts[1], mistake->amounts[2]);
    else
        blitref_offer_start_values(residual, mistake, effort == BLITREF_EFFORT_WIDE,
                                   &(blitref_start_sink){run_heat, &f});
    if (f.finalist_count == 0)
        return (blitref_score){0};
    guess best = {.score.misfit = INFINITY};
    for (size_t i = 0; i < f.finalist_count; i++)
        improve(&f, &best, f.finalists[i]);
    if (f.space->dimensions > 0) {
        descend(&f, &best);
        round_off(&f, &best);
    }
    memcpy(mistake->amounts, best.amounts, sizeof best.amounts);
    return best.score;
}

bool blitref_step_amount(blitref_mistake *mistake, size_t index, bool down) {
    const space *s = &SPACES[mistake->form->unknown];
    if (index >= s->dimensions)
        return false;
    double *amount = &mistake->amounts[index];
    const double units = *amount / s->unit;
    *amount = (down ? ceil(units - 1e-6) - 1 : floor(units + 1e-6) + 1) / (1 / s->unit);
    return *amount >= s->low && *amount <= s->high;
}

void blitref_polish_amounts(blitref_residual *residual, blitref_mistake *mistake,
                            blitref_trial_result *trial) {
    const space *s = &SPACES[mistake->form->unknown];
    if (s->dimensions == 0)
        return;
    const blitref_box box = trial->touched;
    int64_t distance = blitref_residual_distance(residual, mistake, box);
    for (size_t d = 0; d < 2 * s->dimensions; d++)
        for (size_t moves = 0; moves < MOST_MOVES && distance > 0; moves++) {
            blitref_mistake next = *mistake;
            if (!blitref_step_amount(&next, d / 2, d % 2))
                break;
            const int64_t next_distance = blitref_residual_distance(residual, &next, box);
            if (next_distance >= distance)
                break;
            const blitref_trial_result next_trial = blitref_residual_try(residual, &next, trial->gain);
            if (next_trial.gain == 0)
                break;
            *mistake = next;
            *trial = next_trial;
            distance = next_distance;
        }
}

typedef struct measurement {
    blitref_residual *residual;
    blitref_samples samples;
    int64_t most_cost, least_gain;
} measurement;

/* Samples can miss the few pixels that pin a place down, but a trial of a lossy frame says no more than they
 * do. */
static bool fits(const measurement *m, const blitref_mistake *mistake) {
    return blitref_samples_score(&m->samples, m->samples.count, m->residual, mistake, INFINITY).cost <=
               m->most_cost &&
           (blitref_residual_is_lossy(m->residual) || mistake->form->unknown == BLITREF_UNKNOWN_COLOR ||
            blitref_residual_try(m->residual, mistake, m->least_gain).gain > 0);
}

/* The furthest value of one amount that still fits, in whole units from its own. */
static double furthest(const measurement *m, blitref_mistake moved, size_t index, double step) {
    const space *s = &SPACES[moved.form->unknown];
    const double own = moved.amounts[index];
    int32_t inside = 0,
            outside = 1 + (int32_t)fmin(((step < 0 ? s->low : s->high) - own) / step + 1e-6, UINT8_MAX);
    for (int32_t next = blitref_min(s->sure_units / 4, outside - 1); next > inside;
         next = (inside + outside) / 2) {
        moved.amounts[index] = own + next * step;
        *(fits(m, &moved) ? &inside : &outside) = next;
    }
    return own + inside * step;
}

void blitref_measure_amounts(blitref_residual *residual, blitref_mistake *mistake,
                             const blitref_trial_result *trial) {
    const space *s = &SPACES[mistake->form->unknown];
    if (s->sure_units == 0)
        return;
    measurement m = {residual, .least_gain = trial->gain};
    blitref_samples_draw(&m.samples, residual, trial->touched);
    m.most_cost = blitref_samples_score(&m.samples, m.samples.count, residual, mistake, INFINITY).cost;
    /* Noise in the samples moves the best fit about, by more the more of it there is. */
    m.most_cost += m.most_cost / 8;
    blitref_mistake whole = *mistake;
    for (size_t i = 0; i < s->dimensions; i++)
        whole.amounts[i] = round(whole.amounts[i] / s->unit) / (1 / s->unit);
    if (!blitref_amounts_are_round(mistake) && !blitref_residual_is_lossy(residual) && fits(&m, &whole))
        *mistake = whole;
    /* Subsampled colour pulls a fit one way, which no spread of the samples shows. */
    mistake->vague = mistake->form->unknown == BLITREF_UNKNOWN_COLOR && blitref_residual_is_lossy(residual);
    const double bias = mistake->vague ? BLITREF_SURE_LEVELS / 4.0 : 0;
    for (size_t i = 0; i < s->dimensions; i++) {
        const double low = fmax(furthest(&m, *mistake, i, -s->unit) - bias, s->low),
                     high = fmin(furthest(&m, *mistake, i, s->unit) + bias, s->high);
        mistake->ranges[i][0] = (float)low;
        mistake->ranges[i][1] = (float)high;
        mistake->vague |= high - low > (s->sure_units + 0.5) * s->unit;
    }
}

bool blitref_amounts_are_idle(const blitref_mistake *mistake) {
    const double *amounts = mistake->amounts;
    switch (mistake->form->unknown) {
    case BLITREF_UNKNOWN_FACTOR:
        return fabs(amounts[0] - 1) < BLITREF_LEAST_SCALE_CHANGE;
    case BLITREF_UNKNOWN_TEXELS:
    case BLITREF_UNKNOWN_SHIFT:
        return amounts[0] == 0 && amounts[1] == 0;
    case BLITREF_UNKNOWN_FACTORS:
        return fmax(fabs(amounts[0] - 1), fabs(amounts[1] - 1)) < BLITREF_LEAST_SCALE_CHANGE;
    case BLITREF_UNKNOWN_SHARE:
    case BLITREF_UNKNOWN_EXPONENT:
        return fabs(amounts[0] - 1) < BLITREF_LEAST_LEVEL_CHANGE;
    case BLITREF_UNKNOWN_COLOR:
        return mistake->kind == BLITREF_CAUSE_TINT && mistake->form->frame &&
               fmin(fmin(amounts[0], amounts[1]), amounts[2]) >= 254;
    default:
        return false;
    }
}

bool blitref_amounts_are_round(const blitref_mistake *mistake) {
    const space *s = &SPACES[mistake->form->unknown];
    for (size_t i = 0; i < s->dimensions && i < BLITREF_MAX_AMOUNTS; i++)
        if (fabs(remainder(mistake->amounts[i], s->unit)) > 1e-9)
            return false;
    return true;
}

int32_t blitref_mistake_freedom(const blitref_mistake *mistake) {
    const blitref_unknown unknown = mistake->form->unknown;
    const double *amounts = mistake->amounts;
    const int32_t freedom =
        SPACES[unknown].freedom + (unknown == BLITREF_UNKNOWN_NONE && mistake->form->flags & BLITREF_RARE);
    const bool whole = blitref_amounts_are_round(mistake);
    /* Half a pixel makes ties of a fill's edges and a nearest sprite's texels, which a whole pixel also
     * meets. */
    if (mistake->kind == BLITREF_CAUSE_HALF_PIXEL && mistake->subject.reach == BLITREF_REACH_ELEMENT)
        return SPACES[BLITREF_UNKNOWN_SHIFT].freedom + 1;
    switch (unknown) {
    case BLITREF_UNKNOWN_CURVE:
        return amounts[0] < USUAL_CURVES ? 0 : 3;
    case BLITREF_UNKNOWN_TICKS:
        return freedom + (!whole ? 5 : fabs(amounts[0]) > USUAL_TICKS ? 3 : 0);
    case BLITREF_UNKNOWN_SHIFT:
    case BLITREF_UNKNOWN_DEGREES:
    case BLITREF_UNKNOWN_FACTOR:
        return freedom + (whole ? 0 : 2);
    default:
        return freedom;
    }
}
