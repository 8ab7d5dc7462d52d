#pragma once

#include <cstddef>
#include <functional>

namespace gk {

// Calls `work(i)` for each i below `count`, on as many of the cores that we may use as give each
// at least `grain` items. The first exception is rethrown here.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t)>& work);

}  // namespace gk
