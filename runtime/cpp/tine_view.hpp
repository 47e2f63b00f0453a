// Views of tensors: a pointer and a shape. They own nothing and copy no elements.
#ifndef TINE_VIEW_HPP
#define TINE_VIEW_HPP

#include "descriptor.h"
#include "tine_error.hpp"

namespace tine {

// Only these types can be a tensor's elements.
constexpr tine_element element_of(const float *) noexcept { return TINE_ELEMENT_F32; }
constexpr tine_element element_of(const uint16_t *) noexcept { return TINE_ELEMENT_F16; } // a tine_f16
constexpr tine_element element_of(const int8_t *) noexcept { return TINE_ELEMENT_I8; }
constexpr tine_element element_of(const uint8_t *) noexcept { return TINE_ELEMENT_U8; }
constexpr tine_element element_of(const int16_t *) noexcept { return TINE_ELEMENT_I16; }
constexpr tine_element element_of(const int32_t *) noexcept { return TINE_ELEMENT_I32; }
constexpr tine_element element_of(const int64_t *) noexcept { return TINE_ELEMENT_I64; }
constexpr tine_element element_of(const bool *) noexcept { return TINE_ELEMENT_BOOL; }

// Row-major. Shape{} is a scalar's.
class Shape {
  public:
    constexpr Shape() noexcept = default;

    template <class... Sizes>
    constexpr Shape(size_t first, Sizes... rest) noexcept
        : rank_(1 + sizeof...(rest)), sizes_{first, static_cast<size_t>(rest)...} {
        static_assert(sizeof...(rest) < TINE_MAX_RANK, "a tensor has at most TINE_MAX_RANK axes");
    }

    constexpr Shape(const tine_tensor_info &port) noexcept : rank_(port.rank) {
        for (size_t axis = 0; axis < rank_; axis++) sizes_[axis] = static_cast<size_t>(port.shape[axis]);
    }

    constexpr size_t rank() const noexcept { return rank_; }
    constexpr size_t operator[](size_t axis) const noexcept { return sizes_[axis]; }

    constexpr size_t elements() const noexcept {
        size_t count = 1;
        for (size_t axis = 0; axis < rank_; axis++) count *= sizes_[axis];
        return count;
    }

    constexpr bool operator==(const Shape &other) const noexcept {
        for (size_t axis = 0; axis < rank_; axis++)
            if (sizes_[axis] != other.sizes_[axis]) return false;
        return rank_ == other.rank_;
    }
    constexpr bool operator!=(const Shape &other) const noexcept { return !(*this == other); }

  private:
    size_t rank_ = 0;
    size_t sizes_[TINE_MAX_RANK] = {};
};

template <class T> class View {
  public:
    constexpr View() noexcept = default;
    constexpr View(T *data, const Shape &shape) noexcept : data_(data), shape_(shape) {}

    constexpr explicit operator bool() const noexcept { return data_ != nullptr; }
    constexpr T *data() const noexcept { return data_; }
    constexpr const Shape &shape() const noexcept { return shape_; }
    constexpr size_t size() const noexcept { return shape_.elements(); }
    constexpr T *begin() const noexcept { return data_; }
    constexpr T *end() const noexcept { return data_ + size(); }

    // Like an array's, these indices are not checked. The second form takes one for each axis.
    constexpr T &operator[](size_t index) const noexcept { return data_[index]; }
    template <class... Indices> constexpr T &operator()(Indices... indices) const noexcept {
        const size_t position[] = {static_cast<size_t>(indices)...};
        size_t offset = 0;
        for (size_t axis = 0; axis < sizeof...(indices); axis++)
            offset = offset * shape_[axis] + position[axis];
        return data_[offset];
    }

    // The same elements in another shape, such as a port's. Empty unless there are as many.
    constexpr View reshaped(const Shape &shape) const noexcept {
        return shape.elements() == size() ? View(data_, shape) : View();
    }

  private:
    T *data_ = nullptr;
    Shape shape_{0};
};

template <class T, size_t count> constexpr View<T> view(T (&array)[count]) noexcept { return {array, count}; }
template <class T> constexpr View<T> view(T *data, const Shape &shape) noexcept { return {data, shape}; }

// A view whose element type is known only at run time. `Bytes` is void or const void.
template <class Bytes> class AnyView {
  public:
    constexpr AnyView() noexcept = default;
    constexpr AnyView(Bytes *data, tine_element element, const Shape &shape) noexcept
        : data_(data), element_(element), shape_(shape) {}
    template <class T>
    constexpr AnyView(const View<T> &typed) noexcept
        : AnyView(typed.data(), element_of(typed.data()), typed.shape()) {}
    template <class T, size_t count> constexpr AnyView(T (&array)[count]) noexcept : AnyView(view(array)) {}

    constexpr Bytes *data() const noexcept { return data_; }

    // A view of one axis is a plain array, which suits any shape with as many elements.
    constexpr Error check(const tine_tensor_info &port) const noexcept {
        if (element_ != port.element) return Error::element_type;
        const Shape wanted(port);
        const bool fits = shape_.rank() == 1 ? shape_[0] == wanted.elements() : shape_ == wanted;
        return fits ? Error::none : Error::shape;
    }

  private:
    Bytes *data_ = nullptr;
    uint32_t element_ = TINE_ELEMENT_F32;
    Shape shape_{0};
};

using Input = AnyView<const void>;
using Output = AnyView<void>;

} // namespace tine

#endif
