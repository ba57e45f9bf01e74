altgrad_add_module(model altgrad_compute nlohmann_json::nlohmann_json)
target_link_libraries(altgrad_model PRIVATE altgrad::armadillo)
