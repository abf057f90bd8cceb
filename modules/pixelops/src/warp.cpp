#include "warp.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::pixelops::detail {
namespace {

constexpr int kMaxGridSide = 1 << 22;
//! Of a piece of work on the CPU.
constexpr int kLeastRows = 32;
constexpr int kLeastColumns = 48;

//! The positions within a rectangle of pixels. Nearest sampling truncates them, and the others
//! round.
Bounds boundsOf(const Sampling& sampling, Point2d low, Point2d high) {
    low *= kSubpixels;
    high *= kSubpixels;
    if (sampling.taps > 1)
        return {{cvRound(low.x), cvRound(low.y)}, {cvRound(high.x), cvRound(high.y)}};
    constexpr int kHalf = kSubpixels / 2;
    return {{cvCeil(low.x) - 1 + kHalf, cvCeil(low.y) - 1 + kHalf},
            {cvFloor(high.x) + kHalf, cvFloor(high.y) + kHalf}};
}

void usesWholeSource(Call& call, const Array& in) {
    if (in.size.width > kMaxGridSide || in.size.height > kMaxGridSide) {
        call.refuse(in.label(), text(in.size), "at most " + text(kMaxGridSide) + " a side");
    }
    call.uses(in, RowMap::all());
}

void runWarp(Call& call, const Array& out, const WarpPlan& plan, double placingNanoseconds) {
    const Sampling& sampling = plan.sampling;
    call.uses(out);
    if (sampling.keepsOutliers) call.usesEarlierValues(out);
    const bool inWords =
        sampling.taps == 1 || (sampling.taps == 2 && sampling.pixelBytes() <= 4 &&
                               (sampling.depth == Depth::U8 || sampling.channels == 1));
    const double perPixel = placingNanoseconds + sampling.taps * (inWords ? 0.15 : 0.7) +
                            0.08 * sampling.taps * sampling.pixelBytes();
    const auto [cols, rows] = out.size;
    const int leastRows =
        plan.isSharedByColumns(rows, cols) ? ceilDiv(kLeastColumns * rows, cols) : kLeastRows;
    call.run(plan, {rows, perPixel * out.pixels(), 1, leastRows});
}

template <class Number>
Rolling<Number> inType(const Rolling<double>& map) {
    const auto to = [](double value) { return static_cast<Number>(value); };
    return {map.origin,         to(map.originX),    to(map.originY),
            to(map.middleTurn), to(map.radiusGain), to(map.radiusOffset),
            to(map.turnGain),   to(map.turnOffset), to(map.lastAcross),
            map.kind,           map.anglesDown};
}

Silhouette silhouetteOf(const PolarGrid& grid, const GridPart& part, Point origin) {
    const auto radiusAt = [&](double index) {
        return grid.logarithmic ? std::exp2(grid.radii.at(index)) - 1 : grid.radii.at(index);
    };
    constexpr double kStepSlack = 0.02;
    const auto [inner, outer] = std::minmax(
        {radiusAt(part.firstRadius - kStepSlack), radiusAt(part.lastRadius + kStepSlack)});
    Silhouette shape{{origin.x, origin.y},
                     static_cast<float>(std::max(inner - Silhouette::kSlack, 0.0)),
                     static_cast<float>(std::min(outer + Silhouette::kSlack, 1e18))};
    const double halfSpan =
        std::abs(grid.turns.step) * ((part.lastTurn - part.firstTurn) / 2 + kStepSlack);
    for (int side = 0; side < 2 && !part.wraps && halfSpan < 0.25; ++side) {
        const double angle = CV_2PI * (grid.turns.at((part.firstTurn + part.lastTurn) / 2) +
                                       (2 * side - 1) * (halfSpan + 0.25));
        shape.normals[side][0] = static_cast<float>(std::cos(angle));
        shape.normals[side][1] = static_cast<float>(std::sin(angle));
    }
    return shape;
}

//! `middle` is a turn of the grid, or with `kind` Sheared the slope.
void runRoll(Call& call, const Array& in, const Array& out, const PolarGrid& grid,
             const GridPart& part, Sampling sampling, RollKind kind, double middle) {
    usesWholeSource(call, in);
    const auto oriented = [&](auto along, auto across) {
        return grid.anglesDown ? std::pair(along, across) : std::pair(across, along);
    };
    const auto [lowX, lowY] = oriented(part.firstRadius, part.wraps ? -1 : part.firstTurn);
    const auto [highX, highY] =
        oriented(part.lastRadius, part.wraps ? part.lastTurn + 1 : part.lastTurn);
    sampling.bounds = boundsOf(sampling, {lowX, lowY}, {highX, highY});
    const Border round = part.wraps ? Border::Wrap : Border::Replicate;
    std::tie(sampling.across, sampling.down) =
        oriented(Edges{Border::Replicate, part.beyondLastRadius}, Edges{round, round});

    // Rounding a position that is half a step short truncates it.
    const double bias = sampling.taps == 1 ? (kSubpixels - 1) / 2.0 : 0;
    const Point origin(grid.center);
    const double radiusGain = kSubpixels / grid.radii.step;
    const double turnGain = kSubpixels / grid.turns.step;
    const bool sheared = kind == RollKind::Sheared;
    const Rolling<double> map{{origin.x, origin.y},
                              grid.center.x - origin.x,
                              grid.center.y - origin.y,
                              sheared ? middle : middle - std::round(middle),
                              radiusGain,
                              bias - grid.radii.first * radiusGain,
                              turnGain,
                              bias + ((sheared ? 0 : middle) - grid.turns.first) * turnGain,
                              part.wraps ? bias + part.lastTurn * kSubpixels : 0x1.8p30,
                              kind,
                              grid.anglesDown};

    // Rounding errors are in proportion to the largest numbers on the way to a position.
    const double along = part.lastRadius * kSubpixels + std::abs(map.radiusOffset) +
                         (grid.logarithmic ? radiusGain : 0);
    const double across =
        std::abs(turnGain) * (sheared ? std::abs(grid.turns.first) +
                                            2 * std::abs(middle) * grid.radii.at(part.lastRadius)
                                      : 1);
    const bool fitsFloats = along <= 6144 * kSubpixels && across <= 8192 * kSubpixels;
    runWarp(call, out,
            {sampling,
             fitsFloats ? WarpPlan::RollInFloats : WarpPlan::RollInDoubles,
             {},
             inType<float>(map),
             map,
             sheared || sampling.keepsOutliers ? Silhouette() : silhouetteOf(grid, part, origin)},
            0.9);
}

}  // namespace

void checkCenter(const Checks& checks, const char* argument, Point2d center) {
    if (std::abs(center.x) <= kMaxCenter && std::abs(center.y) <= kMaxCenter) return;
    checks.refuse(argument, text(center), "within " + text(kMaxCenter) + " of (0, 0)");
}

Sampling samplingFor(const Call& call, const Array& in, const char* name, int interpolation,
                     const Scalar& fill) {
    Sampling sampling{};
    sampling.depth = Depth(in.depth());
    sampling.channels = in.channels();
    bool isKnown = false;
    withType<uint8_t, uint16_t, int16_t, float, double>(sampling.depth, [&]<class T>() {
        isKnown = true;
        for (int c = 0; c < std::min(in.channels(), 4); ++c) {
            double value = fill[c];
            if constexpr (std::is_integral_v<T>) {
                if (!std::isfinite(value))
                    call.refuse("the fill value", text(value), "finite, for an image of integers");
                value = std::clamp(value, -1e6, 1e6);
            }
            const T sample = saturate_cast<T>(value);
            std::memcpy(sampling.fill + c * sizeof sample, &sample, sizeof sample);
        }
    });
    if (!isKnown || in.channels() > 4)
        call.refuseType(in, "CV_8U, 16U, 16S, 32F or 64F, with 1 to 4 channels");
    call.requireChoice(name, interpolation, INTER_LANCZOS4 + 1,
                       "INTER_NEAREST, _LINEAR, _CUBIC or _LANCZOS4");
    sampling.taps = std::array{1, 2, 4, 2, 8}[interpolation];
    return sampling;
}

void unroll(Call& call, const Array& in, const Array& out, const PolarGrid& grid, Sampling sampling,
            bool fills) {
    const int radii = grid.anglesDown ? out.size.width : out.size.height;
    const double last = std::max(grid.radii.first, grid.radii.at(radii - 1));
    const double reach = (grid.logarithmic ? std::exp2(last) : last) + 1;

    // No more of the source than the grid can sample is sent to a GPU.
    const Point2d corner(reach + 16, reach + 16);
    Rect part =
        Rect(Point(grid.center - corner), Point(grid.center + corner)) & Rect(Point(), in.size);
    if (part.empty()) part = {0, 0, 1, 1};
    call.uses(in, {part}, RowMap::all());

    const Point2d beyond = Point2d(0.5, 0.5) * (fills ? sampling.taps : 0);
    sampling.bounds =
        boundsOf(sampling, -beyond, Point2d(part.width - 1, part.height - 1) + beyond);
    sampling.across = sampling.down =
        fills ? Edges{Border::Zero, Border::Zero} : Edges{Border::Replicate, Border::Replicate};
    sampling.keepsOutliers = !fills && out.keepsItsStorage();

    Unrolling map{};
    map.firstTurn = fixedTurn(grid.turns.first);
    map.turnStep = fixedTurn(grid.turns.step);
    map.radiusBits = 30 - std::ilogb(reach + 1);
    const double radiusUnit = 1 << map.radiusBits;
    const auto fixedRadius = [&](double pixels) {
        return std::llround(pixels * radiusUnit * (int64_t{1} << Unrolling::kSpareBits));
    };
    if (grid.logarithmic) {
        map.octaveStep = grid.radii.step;
    } else if (radii > 1) {
        map.radiusStep = fixedRadius(grid.radii.step);
    }
    map.firstRadius = fixedRadius(grid.radii.first) + (1 << (Unrolling::kSpareBits - 1));
    const double halfStep = sampling.taps == 1 ? 0.5 : 0.5 / kSubpixels;
    const Point2d center = grid.center - Point2d(part.tl()) + Point2d(halfStep, halfStep);
    const Point whole(cvFloor(center.x), cvFloor(center.y));
    const Point fraction((center - Point2d(whole)) * (radiusUnit / 4));
    map.center = {whole.x * kSubpixels, whole.y * kSubpixels};
    map.centerFraction = {fraction.x, fraction.y};
    map.anglesDown = grid.anglesDown;
    runWarp(call, out, {sampling, WarpPlan::Unroll, map, {}, {}}, 0.3);
}

void roll(Call& call, const Array& in, const Array& out, const PolarGrid& grid,
          const GridPart& part, Sampling sampling) {
    const double middle = part.wraps ? grid.turns.first + std::copysign(0.5, grid.turns.step)
                                     : grid.turns.at((part.firstTurn + part.lastTurn) / 2);
    runRoll(call, in, out, grid, part, sampling,
            grid.logarithmic ? RollKind::Logarithmic : RollKind::Linear, middle);
}

void shear(Call& call, const Array& in, const Array& out, const PolarGrid& grid, double slope,
           const GridPart& part, Sampling sampling) {
    runRoll(call, in, out, grid, part, sampling, RollKind::Sheared, slope);
}

void sampleAt(Call& call, const Array& in, const Array& out, Mapping mapping, double nanoseconds,
              Sampling sampling, Border border) {
    usesWholeSource(call, in);
    const Point2d reach(kMapReach, kMapReach);
    const Point2d beyond = Point2d(0.5, 0.5) * sampling.taps;
    const Point2d last(in.size.width - 1, in.size.height - 1);
    sampling.bounds = border == Border::Zero ? boundsOf(sampling, -beyond, last + beyond)
                                             : boundsOf(sampling, -reach, reach);
    sampling.across = sampling.down = {border, border};
    mapping.truncates = sampling.taps == 1;
    runWarp(call, out, {sampling, WarpPlan::Mapped, {}, {}, {}, {}, mapping}, 0.3 + nanoseconds);
}

}  // namespace cv::pixelops::detail
