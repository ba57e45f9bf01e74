altgrad_add_module(run altgrad_config)
# Nothing in these is hot, and their JSON compiles twice as fast.
set_source_files_properties(identity.cpp result.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
