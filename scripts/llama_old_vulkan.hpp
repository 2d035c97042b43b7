// Debian 12's Vulkan headers lack the layer settings, which llama.cpp declares and uses only when debugging.
#include <vulkan/vulkan_core.h>

#ifndef VK_EXT_layer_settings
#include <vector>

namespace vk {
enum class LayerSettingTypeEXT { eBool32 };

struct LayerSettingEXT {
    const char *layer, *name;
    LayerSettingTypeEXT type;
    uint32_t count;
    const void *values;
};

struct LayerSettingsCreateInfoEXT {
    explicit LayerSettingsCreateInfoEXT(const std::vector<LayerSettingEXT> &) {}
    int32_t structure_type = 1000496000;
    const void *next = nullptr;
    uint32_t count = 0;
    const LayerSettingEXT *settings = nullptr;
};
}
#endif
