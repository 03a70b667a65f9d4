<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libheaplab.so.0'>
  <elf-variable-symbols>
    <elf-symbol name='enum_hl_collect_flags' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='enum_hl_generation' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='enum_hl_handle_kind' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='enum_hl_question' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='enum_hl_reason' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_heaplab_query' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_add_memory_pressure' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_address_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_array_elements' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_array_length' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_catch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_collect' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_define_method' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_define_type' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_depth' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_enter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_generation_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_handle_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_handle_get' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_handle_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_handle_new_dependent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_handle_set' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_handle_value' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_leave' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_method_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_new_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_new_in' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_new_sized' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_new_slow' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_payload' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_profiler_costs' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_profiler_list' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_profiler_live' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_remove_memory_pressure' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_run_finalizers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_size_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_slot_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_static' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_store_slow' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_strategy_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_strategy_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_add_writer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_begin_collection' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_collected' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_destroy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_each' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_find' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_finish_collection' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_table_moved' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_thread_end' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_thread_start' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_throw' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_type_id' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_type_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_type_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_verify' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_vm_attach' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_vm_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_vm_destroy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_vm_get_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='function_hl_vm_shut_down' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='of_HL_MAX_GENERATIONS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_answers' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_gc_reason' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_gc_type' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_generation' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_handle_type' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_root_flags' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_root_kind' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_clr_suspend_reason' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_jvmti_capability' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_jvmti_event' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_jvmti_reference_kind' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_jvmti_visit' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_setting_kind' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_enum_hl_status' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_function_hl_plugin_entry' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_function_hl_status_text' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_function_hl_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_BATCH' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_ENABLE_OBJECT_ALLOCATED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_ENABLE_STACK_SNAPSHOT' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_HIGH_BASIC_GC' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_HIGH_MONITOR_EVENT_PIPE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_HIGH_OBJECT_TAG' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_KEYWORD_ALLOCATION_SAMPLING' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_KEYWORD_GC' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_KEYWORD_GC_RANGES' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_CLASS_LOADS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_ENTERLEAVE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_EXCEPTIONS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_GC' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_JIT_COMPILATION' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_OBJECT_ALLOCATED' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_SUSPENDS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_CLR_MONITOR_THREADS' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_FRACTION_ONE' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_NEEDS_HEADER_TAG' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_of_HL_PLUGIN_ABI' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_allocator' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_bound' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_callbacks' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_heap_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_moved_range' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_sample' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_clr_surviving_range' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_env' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_host' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_jvmti_callbacks' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_jvmti_functions' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_jvmti_reference' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_jvmti_sample' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_plugin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_setting' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_strategy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plugin_struct_hl_tracked' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_costs' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_live' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_query' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_table_object' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_thread_fast' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_type_fast' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_type_spec' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_vm_config' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='struct_hl_vm_stats' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='abi.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='16384' id='41bf80f3'>
      <subrange length='2048' type-id='f0981eeb' id='e5323efb'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='HL_CLR_BATCH_' id='afa69cc0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_BATCH_is' value='512'/>
    </enum-decl>
    <enum-decl name='HL_CLR_ENABLE_OBJECT_ALLOCATED_' id='339635eb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_ENABLE_OBJECT_ALLOCATED_is' value='8388608'/>
    </enum-decl>
    <enum-decl name='HL_CLR_ENABLE_STACK_SNAPSHOT_' id='49fc8593'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_ENABLE_STACK_SNAPSHOT_is' value='268435456'/>
    </enum-decl>
    <enum-decl name='HL_CLR_HIGH_BASIC_GC_' id='04ec2e40'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_HIGH_BASIC_GC_is' value='16'/>
    </enum-decl>
    <enum-decl name='HL_CLR_HIGH_MONITOR_EVENT_PIPE_' id='fa20461d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_HIGH_MONITOR_EVENT_PIPE_is' value='128'/>
    </enum-decl>
    <enum-decl name='HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED_' id='0bcf30da'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED_is' value='64'/>
    </enum-decl>
    <enum-decl name='HL_CLR_HIGH_OBJECT_TAG_' id='31ed9e6f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_HIGH_OBJECT_TAG_is' value='2147483648'/>
    </enum-decl>
    <enum-decl name='HL_CLR_KEYWORD_ALLOCATION_SAMPLING_' id='11ffb17e'>
      <underlying-type type-id='94b8df49'/>
      <enumerator name='HL_CLR_KEYWORD_ALLOCATION_SAMPLING_is' value='8796093022208'/>
    </enum-decl>
    <enum-decl name='HL_CLR_KEYWORD_GC_' id='d6c4f0e8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_KEYWORD_GC_is' value='1'/>
    </enum-decl>
    <enum-decl name='HL_CLR_KEYWORD_GC_RANGES_' id='ff13322f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_KEYWORD_GC_RANGES_is' value='4194304'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_CLASS_LOADS_' id='68e2f3d5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_CLASS_LOADS_is' value='2'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_ENTERLEAVE_' id='206cb300'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_ENTERLEAVE_is' value='4096'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_EXCEPTIONS_' id='455b7b41'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_EXCEPTIONS_is' value='64'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_GC_' id='1edc5c2d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_GC_is' value='128'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_JIT_COMPILATION_' id='8697ae32'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_JIT_COMPILATION_is' value='32'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_OBJECT_ALLOCATED_' id='9cd8c14c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_OBJECT_ALLOCATED_is' value='256'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_SUSPENDS_' id='e1d382ac'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_SUSPENDS_is' value='65536'/>
    </enum-decl>
    <enum-decl name='HL_CLR_MONITOR_THREADS_' id='f9214e44'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_MONITOR_THREADS_is' value='512'/>
    </enum-decl>
    <enum-decl name='HL_FRACTION_ONE_' id='22ad8c89'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_FRACTION_ONE_is' value='1000000000'/>
    </enum-decl>
    <enum-decl name='HL_MAX_GENERATIONS_' id='24cccc4a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_MAX_GENERATIONS_is' value='8'/>
    </enum-decl>
    <enum-decl name='HL_NEEDS_HEADER_TAG_' id='32ff3cde'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_NEEDS_HEADER_TAG_is' value='1'/>
    </enum-decl>
    <enum-decl name='HL_PLUGIN_ABI_' id='103db900'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_PLUGIN_ABI_is' value='1'/>
    </enum-decl>
    <enum-decl name='hl_answers' id='04473d98'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_ANSWERS_EXACT' value='1'/>
      <enumerator name='HL_ANSWERS_ESTIMATE' value='2'/>
      <enumerator name='HL_ANSWERS_IDENTITY' value='4'/>
      <enumerator name='HL_ANSWERS_DEATHS' value='8'/>
      <enumerator name='HL_ANSWERS_AGES' value='16'/>
      <enumerator name='HL_ANSWERS_SITES' value='32'/>
      <enumerator name='HL_ANSWERS_SHARE' value='64'/>
      <enumerator name='HL_ANSWERS_BOUNDED' value='128'/>
    </enum-decl>
    <enum-decl name='hl_clr_gc_reason' id='fbbfcca0'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_ALLOC_SMALL' value='0'/>
      <enumerator name='HL_CLR_INDUCED' value='1'/>
      <enumerator name='HL_CLR_ALLOC_LARGE' value='4'/>
      <enumerator name='HL_CLR_OUT_OF_SPACE_SMALL' value='5'/>
      <enumerator name='HL_CLR_OUT_OF_SPACE_LARGE' value='6'/>
      <enumerator name='HL_CLR_INDUCED_NOT_FORCED' value='7'/>
      <enumerator name='HL_CLR_STRESS' value='8'/>
      <enumerator name='HL_CLR_INDUCED_COMPACTING' value='10'/>
    </enum-decl>
    <enum-decl name='hl_clr_gc_type' id='18966d64'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_GC_BLOCKING' value='0'/>
      <enumerator name='HL_CLR_GC_BACKGROUND' value='1'/>
      <enumerator name='HL_CLR_GC_DURING_BACKGROUND' value='2'/>
    </enum-decl>
    <enum-decl name='hl_clr_generation' id='954623e3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_GEN0' value='0'/>
      <enumerator name='HL_CLR_GEN1' value='1'/>
      <enumerator name='HL_CLR_GEN2' value='2'/>
      <enumerator name='HL_CLR_LOH' value='3'/>
      <enumerator name='HL_CLR_POH' value='4'/>
      <enumerator name='HL_CLR_GENERATIONS' value='5'/>
    </enum-decl>
    <enum-decl name='hl_clr_handle_type' id='da382790'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_HANDLE_WEAK' value='1'/>
      <enumerator name='HL_CLR_HANDLE_STRONG' value='2'/>
      <enumerator name='HL_CLR_HANDLE_PINNED' value='3'/>
    </enum-decl>
    <enum-decl name='hl_clr_root_flags' id='4ef433d5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_ROOT_PINNING' value='1'/>
      <enumerator name='HL_CLR_ROOT_WEAK' value='2'/>
      <enumerator name='HL_CLR_ROOT_INTERIOR' value='4'/>
    </enum-decl>
    <enum-decl name='hl_clr_root_kind' id='20ced8bc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_ROOT_OTHER' value='0'/>
      <enumerator name='HL_CLR_ROOT_STACK' value='1'/>
      <enumerator name='HL_CLR_ROOT_FINALIZER' value='2'/>
      <enumerator name='HL_CLR_ROOT_HANDLE' value='3'/>
    </enum-decl>
    <enum-decl name='hl_clr_suspend_reason' id='5bb7c4ec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_CLR_SUSPEND_FOR_GC' value='1'/>
    </enum-decl>
    <enum-decl name='hl_collect_flags' id='1d93aea9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_COLLECT_COMPACT' value='1'/>
      <enumerator name='HL_COLLECT_COMPACT_LARGE' value='2'/>
      <enumerator name='HL_COLLECT_NOT_FORCED' value='4'/>
      <enumerator name='HL_COLLECT_SWEEP' value='8'/>
    </enum-decl>
    <enum-decl name='hl_generation' id='65f07b03'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_GEN0' value='0'/>
      <enumerator name='HL_GEN1' value='1'/>
      <enumerator name='HL_GEN2' value='2'/>
      <enumerator name='HL_LOH' value='3'/>
      <enumerator name='HL_POH' value='4'/>
      <enumerator name='HL_FROZEN' value='5'/>
      <enumerator name='HL_GENERATIONS' value='6'/>
    </enum-decl>
    <enum-decl name='hl_handle_kind' id='7c98718a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_HANDLE_STRONG' value='0'/>
      <enumerator name='HL_HANDLE_PINNED' value='1'/>
      <enumerator name='HL_HANDLE_WEAK' value='2'/>
      <enumerator name='HL_HANDLE_WEAK_LONG' value='3'/>
    </enum-decl>
    <enum-decl name='hl_jvmti_capability' id='c3218bce'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_JVMTI_CAN_TAG_OBJECTS' value='1'/>
      <enumerator name='HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS' value='2'/>
      <enumerator name='HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS' value='4'/>
      <enumerator name='HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS' value='8'/>
    </enum-decl>
    <enum-decl name='hl_jvmti_event' id='7874f3d8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_JVMTI_VM_INIT' value='50'/>
      <enumerator name='HL_JVMTI_VM_DEATH' value='51'/>
      <enumerator name='HL_JVMTI_THREAD_START' value='52'/>
      <enumerator name='HL_JVMTI_THREAD_END' value='53'/>
      <enumerator name='HL_JVMTI_CLASS_PREPARE' value='56'/>
      <enumerator name='HL_JVMTI_RESOURCE_EXHAUSTED' value='80'/>
      <enumerator name='HL_JVMTI_GARBAGE_COLLECTION_START' value='81'/>
      <enumerator name='HL_JVMTI_GARBAGE_COLLECTION_FINISH' value='82'/>
      <enumerator name='HL_JVMTI_OBJECT_FREE' value='83'/>
      <enumerator name='HL_JVMTI_SAMPLED_OBJECT_ALLOC' value='86'/>
      <enumerator name='HL_JVMTI_CONTEXT_REFILL' value='100'/>
      <enumerator name='HL_JVMTI_TICK' value='101'/>
    </enum-decl>
    <enum-decl name='hl_jvmti_reference_kind' id='7dcef878'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_JVMTI_REFERENCE_FIELD' value='2'/>
      <enumerator name='HL_JVMTI_REFERENCE_ARRAY_ELEMENT' value='3'/>
      <enumerator name='HL_JVMTI_REFERENCE_JNI_GLOBAL' value='21'/>
      <enumerator name='HL_JVMTI_REFERENCE_SYSTEM_CLASS' value='22'/>
      <enumerator name='HL_JVMTI_REFERENCE_MONITOR' value='23'/>
      <enumerator name='HL_JVMTI_REFERENCE_STACK_LOCAL' value='24'/>
      <enumerator name='HL_JVMTI_REFERENCE_JNI_LOCAL' value='25'/>
      <enumerator name='HL_JVMTI_REFERENCE_THREAD' value='26'/>
      <enumerator name='HL_JVMTI_REFERENCE_OTHER' value='27'/>
    </enum-decl>
    <enum-decl name='hl_jvmti_visit' id='99d83f3b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_JVMTI_FOLLOW' value='0'/>
      <enumerator name='HL_JVMTI_SKIP' value='1'/>
      <enumerator name='HL_JVMTI_ABORT' value='2'/>
    </enum-decl>
    <enum-decl name='hl_question' id='d2900591'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_QUERY_CLAIMS' value='0'/>
      <enumerator name='HL_QUERY_FIND' value='1'/>
      <enumerator name='HL_QUERY_LIST' value='2'/>
    </enum-decl>
    <enum-decl name='hl_reason' id='d3923b25'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_REASON_ALLOC_SMALL' value='0'/>
      <enumerator name='HL_REASON_ALLOC_LARGE' value='1'/>
      <enumerator name='HL_REASON_INDUCED' value='2'/>
      <enumerator name='HL_REASON_INDUCED_NOT_FORCED' value='3'/>
      <enumerator name='HL_REASON_OUT_OF_SPACE_SMALL' value='4'/>
      <enumerator name='HL_REASON_OUT_OF_SPACE_LARGE' value='5'/>
      <enumerator name='HL_REASON_STRESS' value='6'/>
    </enum-decl>
    <enum-decl name='hl_setting_kind' id='33becd02'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_SETTING_COUNT' value='0'/>
      <enumerator name='HL_SETTING_BYTES' value='1'/>
      <enumerator name='HL_SETTING_SWITCH' value='2'/>
      <enumerator name='HL_SETTING_CHOICE' value='3'/>
      <enumerator name='HL_SETTING_FRACTION' value='4'/>
    </enum-decl>
    <enum-decl name='hl_status' id='e30d71bb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='HL_OK' value='0'/>
      <enumerator name='HL_NO_MEMORY' value='1'/>
      <enumerator name='HL_HEAP_FULL' value='2'/>
      <enumerator name='HL_INVALID' value='3'/>
      <enumerator name='HL_LIMIT' value='4'/>
      <enumerator name='HL_FORBIDDEN' value='5'/>
      <enumerator name='HL_NOT_ENABLED' value='6'/>
      <enumerator name='HL_UNSUPPORTED' value='7'/>
      <enumerator name='HL_NOT_FOUND' value='8'/>
      <enumerator name='HL_UNHANDLED' value='9'/>
      <enumerator name='HL_CORRUPT' value='10'/>
      <enumerator name='HL_IO' value='11'/>
      <enumerator name='HL_UNMET' value='12'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <class-decl name='hl_allocator' size-in-bits='192' is-struct='yes' visibility='default' id='6734d65b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='resize' type-id='0d3caf00' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_bound' size-in-bits='256' is-struct='yes' visibility='default' id='9ffd631e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='generation' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='start' type-id='f2ec106b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='length' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reserved' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_callbacks' size-in-bits='2304' is-struct='yes' visibility='default' id='bee6fcee'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='Initialize' type-id='4e1d00e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='Shutdown' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='ClassLoadFinished' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='JITCompilationStarted' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='JITCompilationFinished' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ThreadCreated' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ThreadDestroyed' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='FunctionEnter' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='FunctionLeave' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='ExceptionThrown' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='ExceptionUnwindFunctionEnter' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='ExceptionUnwindFunctionLeave' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='ExceptionCatcherEnter' type-id='7a54a304' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='ObjectAllocated' type-id='7a54a304' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='RuntimeSuspendStarted' type-id='a0a742e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='RuntimeSuspendFinished' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='RuntimeResumeStarted' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='RuntimeResumeFinished' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='GarbageCollectionStarted' type-id='0c338a17' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='GarbageCollectionFinished' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='ObjectsAllocatedByClass' type-id='390ab52b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='FinalizeableObjectQueued' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='SurvivingReferences2' type-id='b7e9237c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='MovedReferences2' type-id='c9c154f6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='RootReferences2' type-id='89f8fb76' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='ConditionalWeakTableElementReferences' type-id='c9c154f6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='ObjectReferences' type-id='fd11c586' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='GCTriggered' type-id='a0a742e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='GCStart' type-id='e8abe39c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='GCEnd' type-id='7a54a305' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='GCHeapStats' type-id='8bbbee3a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='GCBulkSurvivingObjectRanges' type-id='9fa474cd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='GCBulkMovedObjectRanges' type-id='880dd25b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='AllocationSampled' type-id='05a04496' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='ClassUnloadStarted' type-id='a0a742e6' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_heap_stats' size-in-bits='1664' is-struct='yes' visibility='default' id='dc66a798'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='generation_bytes' type-id='81c40843' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='promoted_bytes' type-id='81c40843' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='finalization_promoted_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='finalization_promoted_count' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='pinned_objects' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='has_history' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='bytes_before' type-id='81c40843' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='free_bytes' type-id='81c40843' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='allocated_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_info' size-in-bits='1344' is-struct='yes' visibility='default' id='75f548e6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='SetEventMask2' type-id='872ef630' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='GetEventMask2' type-id='2f6bd4fc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='EventPipeStartSession' type-id='872ef631' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='GetClassFromObject' type-id='4d5c975f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='GetObjectSize2' type-id='a9f2a8a9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='GetObjectGeneration' type-id='f340706b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='IsFrozenObject' type-id='477e74b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='GetGenerationBounds' type-id='e1f978f1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='EnumerateGCHeapObjects' type-id='230f662f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='GetClassName' type-id='831f510b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='GetFunctionName' type-id='831f510b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='GetCurrentThreadID' type-id='b90c8623' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='DoStackSnapshot' type-id='f5a255a1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='CreateHandle' type-id='393a3a70' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='DestroyHandle' type-id='809e6752' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='GetObjectIDFromHandle' type-id='2ea79c1f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='ForceGC' type-id='4e1d00e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='GetObjectTag' type-id='a9f2a8a9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='SetObjectTag' type-id='872ef631' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='EnumerateObjectReferences' type-id='79fd2591' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_moved_range' size-in-bits='192' is-struct='yes' visibility='default' id='039adbfb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='old_start' type-id='f2ec106b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='new_start' type-id='f2ec106b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='length' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_sample' size-in-bits='320' is-struct='yes' visibility='default' id='1edbbce4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='object' type-id='f2ec106b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='c425a155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='interval' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_clr_surviving_range' size-in-bits='128' is-struct='yes' visibility='default' id='b13b16f5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='start' type-id='f2ec106b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='length' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_costs' size-in-bits='832' is-struct='yes' visibility='default' id='5fa58610'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tag_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='runtime_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='profiler_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='identity_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='tag_peak_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='runtime_peak_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='profiler_peak_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='peak_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='callbacks' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='queries' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='visits' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='touched' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_env' size-in-bits='448' is-struct='yes' visibility='default' id='30b29e25'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='host' type-id='781ec957' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='clr' type-id='8f9452e5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='jvmti' type-id='acabaaf5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='profiler' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='slot' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='touched' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_error' size-in-bits='16384' is-struct='yes' visibility='default' id='39562b44'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='message' type-id='41bf80f3' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_handle' size-in-bits='64' is-struct='yes' visibility='default' id='3373639c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bits' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_host' size-in-bits='576' is-struct='yes' visibility='default' id='d7814b4c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='memory' type-id='5d6da330' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='identity' type-id='5d6da330' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='setting' type-id='d67b08d6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='died' type-id='aa808351' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='stop' type-id='a95f32a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='share' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='chooses' type-id='3516c072' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_jvmti_callbacks' size-in-bits='896' is-struct='yes' visibility='default' id='8867c2cd'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='OnLoad' type-id='4e1d00e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='VMInit' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='VMDeath' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ThreadStart' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='ThreadEnd' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='SampledObjectAlloc' type-id='848559c5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ContextRefill' type-id='848559c5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='GarbageCollectionStart' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='GarbageCollectionFinish' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='ObjectFree' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='ClassPrepare' type-id='a0a742e6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='ResourceExhausted' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='Tick' type-id='463ce60c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_jvmti_functions' size-in-bits='1408' is-struct='yes' visibility='default' id='ef4959e0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='AddCapabilities' type-id='d55127aa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='SetEventNotificationMode' type-id='8ecc796d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='SetHeapSamplingInterval' type-id='a58c5557' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='GetTag' type-id='af61a333' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='SetTag' type-id='72f7daba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='IterateThroughHeap' type-id='7a00ac8f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ForceGarbageCollection' type-id='4e1d00e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='GetObjectSize' type-id='af61a333' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='GetObjectClass' type-id='13d8c33d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='GetClassName' type-id='831f510b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='GetMethodName' type-id='831f510b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='GetStackTrace' type-id='f5a255a1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='NewWeakGlobalRef' type-id='4e2a62ea' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='DeleteWeakGlobalRef' type-id='90e99358' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='IsSameObject' type-id='f968a848' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='GetObjectHashCode' type-id='25a31fba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='FollowReferences' type-id='a359f652' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='GetLoadedClasses' type-id='bf98786f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='GetObjectsWithTags' type-id='b19698d5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='NewGlobalRef' type-id='4e2a62ea' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='DeleteGlobalRef' type-id='90e99358' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_jvmti_reference' size-in-bits='640' is-struct='yes' visibility='default' id='0eebb3f8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='index' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='c425a155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='tag' type-id='5d6479ae' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='referrer_type' type-id='c425a155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='referrer_tag' type-id='5d6479ae' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='method' type-id='6f734267' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='mirrored' type-id='c425a155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='weak' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_jvmti_sample' size-in-bits='320' is-struct='yes' visibility='default' id='6d0684e9'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='object' type-id='e5f82bda' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='c425a155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='interval' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_live' size-in-bits='384' is-struct='yes' visibility='default' id='a6d25368'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tracked' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='objects' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='low' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='high' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_plugin' size-in-bits='128' is-struct='yes' visibility='default' id='d3b9025d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='abi' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='strategy' type-id='b99a48b2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_query' size-in-bits='448' is-struct='yes' visibility='default' id='4ac30eee'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='question' type-id='d2900591' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='answers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='address' type-id='f2ec106b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='object' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='jni' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='visit' type-id='5e8d0bd9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_setting' size-in-bits='448' is-struct='yes' visibility='default' id='8eb6342e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='33becd02' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='key' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='help' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='initial' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='min' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='max' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='choices' type-id='13956559' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_strategy' size-in-bits='832' is-struct='yes' visibility='default' id='c7edcf0b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='summary' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='answers' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='settings' type-id='435b568e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='clr' type-id='d8451417' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='jvmti' type-id='bd3656aa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='destroy' type-id='463ce60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='list' type-id='c62e471e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='find_address' type-id='7ad5d659' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='find_handle' type-id='ec241ed7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='resolution' type-id='ae9eb7b8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='flags' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_table_object' size-in-bits='256' is-struct='yes' visibility='default' id='35ca8620'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_thread_fast' size-in-bits='320' is-struct='yes' visibility='default' id='5da05175'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cursor' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='limit' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='allocated_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='top' type-id='a1ba6cbb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='stack_end' type-id='a1ba6cbb' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_tracked' size-in-bits='512' is-struct='yes' visibility='default' id='ecef5c48'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='c2bef958' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='c425a155' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='weight' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='site' type-id='6f734267' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='birth' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='span' type-id='a0eb0f08' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_type_fast' size-in-bits='192' is-struct='yes' visibility='default' id='35477c41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='header' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='extent' type-id='9c313c2d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_type_spec' size-in-bits='448' is-struct='yes' visibility='default' id='d35149e0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='slots' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='payload' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='element_size' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='finalizer' type-id='62e482a4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_vm_config' size-in-bits='256' is-struct='yes' visibility='default' id='efe55672'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='settings' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='allocator' type-id='5d6da330' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='hl_vm_stats' size-in-bits='4096' is-struct='yes' visibility='default' id='cd262f7f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='allocated_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='region_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='peak_region_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='collections' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='generation' type-id='65f07b03' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='reason' type-id='d3923b25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='compacted' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='pinned_objects' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='moved_bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='bytes_before' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='bytes_after' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='gap_bytes_after' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2560'>
        <var-decl name='objects_after' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3072'>
        <var-decl name='survived_bytes' type-id='c5d13f42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='3584'>
        <var-decl name='survived_objects' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='hl_address' type-id='9c313c2d' id='f2ec106b'/>
    <typedef-decl name='hl_class_id' type-id='9c313c2d' id='c425a155'/>
    <typedef-decl name='hl_clr_handle' type-id='2a28732f' id='56845b2b'/>
    <typedef-decl name='hl_clr_object_visitor' type-id='2fa85918' id='db5cedf7'/>
    <typedef-decl name='hl_finalizer' type-id='fddc8b4d' id='10c613ff'/>
    <typedef-decl name='hl_function_id' type-id='9c313c2d' id='6f734267'/>
    <typedef-decl name='hl_handle' type-id='3373639c' id='5a5ed2eb'/>
    <typedef-decl name='hl_id' type-id='9c313c2d' id='c2bef958'/>
    <typedef-decl name='hl_jobject' type-id='cd76b205' id='e5f82bda'/>
    <typedef-decl name='hl_jvmti_class_visitor' type-id='609191f2' id='069bca95'/>
    <typedef-decl name='hl_jvmti_heap_visitor' type-id='7828f4d7' id='4a739de7'/>
    <typedef-decl name='hl_jvmti_reference_visitor' type-id='9a962108' id='7b8d9630'/>
    <typedef-decl name='hl_jvmti_tagged_visitor' type-id='ee5c1e1e' id='b9e9f451'/>
    <typedef-decl name='hl_method' type-id='34a2c0df' id='9dfd4ee8'/>
    <typedef-decl name='hl_profiler' type-id='6bdfacd7' id='867795ac'/>
    <typedef-decl name='hl_ref' type-id='63c377c1' id='4cf4cb1a'/>
    <typedef-decl name='hl_status' type-id='e30d71bb' id='07c33437'/>
    <typedef-decl name='hl_table' type-id='f1085016' id='43fb4407'/>
    <typedef-decl name='hl_table_obituary' type-id='52f67286' id='a2ef0ff3'/>
    <typedef-decl name='hl_table_visitor' type-id='73808a5e' id='16e1d202'/>
    <typedef-decl name='hl_table_writer' type-id='07f27d04' id='8fad86ff'/>
    <typedef-decl name='hl_thread' type-id='2f66e776' id='6c6f64a9'/>
    <typedef-decl name='hl_tracked_visitor' type-id='d71a4320' id='ef185b2c'/>
    <typedef-decl name='hl_type' type-id='af9d9452' id='94c6a5c5'/>
    <typedef-decl name='hl_vm' type-id='12d41563' id='bbf746e4'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='320' id='81c40843'>
      <subrange length='5' type-id='f0981eeb' id='53010e10'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eeb' id='56e0c0b1'/>
    </array-type-def>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unnamed-enum-underlying-type-64' is-anonymous='yes' size-in-bits='64' alignment-in-bits='64' id='94b8df49'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='876daa50' size-in-bits='64' id='3516c072'/>
    <pointer-type-def type-id='5e814494' size-in-bits='64' id='fd11c586'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='c894953d' const='yes' id='4ab96a04'/>
    <pointer-type-def type-id='4ab96a04' size-in-bits='64' id='cfe2266a'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='403dbc71' size-in-bits='64' id='e5f872ed'/>
    <pointer-type-def type-id='5d560bb8' size-in-bits='64' id='d00b2d32'/>
    <pointer-type-def type-id='0abd3e8d' size-in-bits='64' id='06255ed9'/>
    <pointer-type-def type-id='8e2a0f83' size-in-bits='64' id='427b387f'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <qualified-type-def type-id='f2ec106b' const='yes' id='24aa193b'/>
    <pointer-type-def type-id='24aa193b' size-in-bits='64' id='c8c575c3'/>
    <qualified-type-def type-id='6734d65b' const='yes' id='11fa8e3a'/>
    <pointer-type-def type-id='11fa8e3a' size-in-bits='64' id='5d6da330'/>
    <qualified-type-def type-id='c425a155' const='yes' id='1fa6a4c5'/>
    <pointer-type-def type-id='1fa6a4c5' size-in-bits='64' id='c255a43d'/>
    <qualified-type-def type-id='bee6fcee' const='yes' id='4c2d45c7'/>
    <pointer-type-def type-id='4c2d45c7' size-in-bits='64' id='d8451417'/>
    <qualified-type-def type-id='dc66a798' const='yes' id='72e79c6b'/>
    <pointer-type-def type-id='72e79c6b' size-in-bits='64' id='239afa53'/>
    <qualified-type-def type-id='75f548e6' const='yes' id='415f048d'/>
    <pointer-type-def type-id='415f048d' size-in-bits='64' id='8f9452e5'/>
    <qualified-type-def type-id='039adbfb' const='yes' id='c6b9a512'/>
    <pointer-type-def type-id='c6b9a512' size-in-bits='64' id='0e3f1728'/>
    <qualified-type-def type-id='1edbbce4' const='yes' id='f898901f'/>
    <pointer-type-def type-id='f898901f' size-in-bits='64' id='8d2b036f'/>
    <qualified-type-def type-id='b13b16f5' const='yes' id='ae515f00'/>
    <pointer-type-def type-id='ae515f00' size-in-bits='64' id='9418cf1e'/>
    <qualified-type-def type-id='d7814b4c' const='yes' id='9c230387'/>
    <pointer-type-def type-id='9c230387' size-in-bits='64' id='781ec957'/>
    <qualified-type-def type-id='c2bef958' const='yes' id='5383a368'/>
    <pointer-type-def type-id='5383a368' size-in-bits='64' id='ba3a00e6'/>
    <qualified-type-def type-id='8867c2cd' const='yes' id='0083a0c4'/>
    <pointer-type-def type-id='0083a0c4' size-in-bits='64' id='bd3656aa'/>
    <qualified-type-def type-id='ef4959e0' const='yes' id='0ba5967d'/>
    <pointer-type-def type-id='0ba5967d' size-in-bits='64' id='acabaaf5'/>
    <qualified-type-def type-id='0eebb3f8' const='yes' id='c65848a9'/>
    <pointer-type-def type-id='c65848a9' size-in-bits='64' id='bffa2639'/>
    <qualified-type-def type-id='6d0684e9' const='yes' id='6583df9e'/>
    <pointer-type-def type-id='6583df9e' size-in-bits='64' id='8299285c'/>
    <qualified-type-def type-id='9dfd4ee8' const='yes' id='4e8de158'/>
    <pointer-type-def type-id='4e8de158' size-in-bits='64' id='1b59e676'/>
    <qualified-type-def type-id='d3b9025d' const='yes' id='5436a022'/>
    <pointer-type-def type-id='5436a022' size-in-bits='64' id='99fdec98'/>
    <qualified-type-def type-id='867795ac' const='yes' id='d046b0dc'/>
    <pointer-type-def type-id='d046b0dc' size-in-bits='64' id='d5489342'/>
    <qualified-type-def type-id='8eb6342e' const='yes' id='0401cc33'/>
    <pointer-type-def type-id='0401cc33' size-in-bits='64' id='67d44b5b'/>
    <qualified-type-def type-id='67d44b5b' const='yes' id='2fd31fd0'/>
    <pointer-type-def type-id='2fd31fd0' size-in-bits='64' id='435b568e'/>
    <qualified-type-def type-id='c7edcf0b' const='yes' id='82314bec'/>
    <pointer-type-def type-id='82314bec' size-in-bits='64' id='b99a48b2'/>
    <pointer-type-def type-id='4cd98662' size-in-bits='64' id='dea97d8c'/>
    <pointer-type-def type-id='3b089a2b' size-in-bits='64' id='8d5cafb7'/>
    <qualified-type-def type-id='43fb4407' const='yes' id='29876217'/>
    <pointer-type-def type-id='29876217' size-in-bits='64' id='9d1fa607'/>
    <qualified-type-def type-id='35ca8620' const='yes' id='4a2ae60f'/>
    <pointer-type-def type-id='4a2ae60f' size-in-bits='64' id='e6884c3f'/>
    <qualified-type-def type-id='6c6f64a9' const='yes' id='165399f9'/>
    <pointer-type-def type-id='165399f9' size-in-bits='64' id='f89b2729'/>
    <qualified-type-def type-id='ecef5c48' const='yes' id='c8727e45'/>
    <pointer-type-def type-id='c8727e45' size-in-bits='64' id='fb3d08bd'/>
    <qualified-type-def type-id='94c6a5c5' const='yes' id='077ecf75'/>
    <pointer-type-def type-id='077ecf75' size-in-bits='64' id='2ba0728d'/>
    <qualified-type-def type-id='d35149e0' const='yes' id='cc74ac19'/>
    <pointer-type-def type-id='cc74ac19' size-in-bits='64' id='0eab1449'/>
    <qualified-type-def type-id='bbf746e4' const='yes' id='4c6c3f14'/>
    <pointer-type-def type-id='4c6c3f14' size-in-bits='64' id='8c678e9a'/>
    <qualified-type-def type-id='efe55672' const='yes' id='15517a13'/>
    <pointer-type-def type-id='15517a13' size-in-bits='64' id='c84367bb'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <pointer-type-def type-id='7c9f8f0b' size-in-bits='64' id='f974e8cf'/>
    <pointer-type-def type-id='f2ec106b' size-in-bits='64' id='ea185288'/>
    <pointer-type-def type-id='6734d65b' size-in-bits='64' id='09b113eb'/>
    <pointer-type-def type-id='c425a155' size-in-bits='64' id='86739218'/>
    <pointer-type-def type-id='9ffd631e' size-in-bits='64' id='d70d3864'/>
    <pointer-type-def type-id='bee6fcee' size-in-bits='64' id='187ccc64'/>
    <pointer-type-def type-id='56845b2b' size-in-bits='64' id='b029bb56'/>
    <pointer-type-def type-id='dc66a798' size-in-bits='64' id='53042a4e'/>
    <pointer-type-def type-id='75f548e6' size-in-bits='64' id='9e425ecc'/>
    <pointer-type-def type-id='039adbfb' size-in-bits='64' id='03f1fe2b'/>
    <pointer-type-def type-id='db5cedf7' size-in-bits='64' id='8538ef4a'/>
    <pointer-type-def type-id='00c4a4d7' size-in-bits='64' id='2a28732f'/>
    <pointer-type-def type-id='1edbbce4' size-in-bits='64' id='4f9df1a2'/>
    <pointer-type-def type-id='b13b16f5' size-in-bits='64' id='946febe5'/>
    <pointer-type-def type-id='5fa58610' size-in-bits='64' id='13d181a6'/>
    <pointer-type-def type-id='30b29e25' size-in-bits='64' id='10092855'/>
    <pointer-type-def type-id='39562b44' size-in-bits='64' id='c66a15e2'/>
    <pointer-type-def type-id='10c613ff' size-in-bits='64' id='62e482a4'/>
    <pointer-type-def type-id='6f734267' size-in-bits='64' id='b134056c'/>
    <pointer-type-def type-id='3373639c' size-in-bits='64' id='a317f90a'/>
    <pointer-type-def type-id='5a5ed2eb' size-in-bits='64' id='a317f90b'/>
    <pointer-type-def type-id='d7814b4c' size-in-bits='64' id='2415b6ca'/>
    <pointer-type-def type-id='e5f82bda' size-in-bits='64' id='70cda257'/>
    <pointer-type-def type-id='228b5c25' size-in-bits='64' id='cd76b205'/>
    <pointer-type-def type-id='8867c2cd' size-in-bits='64' id='1e674fbd'/>
    <pointer-type-def type-id='069bca95' size-in-bits='64' id='550e147a'/>
    <pointer-type-def type-id='ef4959e0' size-in-bits='64' id='0447d186'/>
    <pointer-type-def type-id='4a739de7' size-in-bits='64' id='e5e394ca'/>
    <pointer-type-def type-id='0eebb3f8' size-in-bits='64' id='10763bee'/>
    <pointer-type-def type-id='7b8d9630' size-in-bits='64' id='08549f09'/>
    <pointer-type-def type-id='6d0684e9' size-in-bits='64' id='859e4bf1'/>
    <pointer-type-def type-id='b9e9f451' size-in-bits='64' id='8358d3d4'/>
    <pointer-type-def type-id='a6d25368' size-in-bits='64' id='a54527fe'/>
    <pointer-type-def type-id='9dfd4ee8' size-in-bits='64' id='9ed1de97'/>
    <pointer-type-def type-id='9ed1de97' size-in-bits='64' id='c161a387'/>
    <pointer-type-def type-id='4a9f9259' size-in-bits='64' id='63c377c1'/>
    <pointer-type-def type-id='d3b9025d' size-in-bits='64' id='60c971bd'/>
    <pointer-type-def type-id='867795ac' size-in-bits='64' id='c75168af'/>
    <pointer-type-def type-id='c75168af' size-in-bits='64' id='4a27895f'/>
    <pointer-type-def type-id='4ac30eee' size-in-bits='64' id='0da39b64'/>
    <pointer-type-def type-id='4cf4cb1a' size-in-bits='64' id='a1ba6cbb'/>
    <pointer-type-def type-id='a1ba6cbb' size-in-bits='64' id='2978e843'/>
    <pointer-type-def type-id='8eb6342e' size-in-bits='64' id='dc401c14'/>
    <pointer-type-def type-id='c7edcf0b' size-in-bits='64' id='4068e1db'/>
    <pointer-type-def type-id='43fb4407' size-in-bits='64' id='5664f10c'/>
    <pointer-type-def type-id='5664f10c' size-in-bits='64' id='26e79ed2'/>
    <pointer-type-def type-id='a2ef0ff3' size-in-bits='64' id='d9212cd2'/>
    <pointer-type-def type-id='35ca8620' size-in-bits='64' id='864630d6'/>
    <pointer-type-def type-id='16e1d202' size-in-bits='64' id='345a95db'/>
    <pointer-type-def type-id='8fad86ff' size-in-bits='64' id='5cacf792'/>
    <pointer-type-def type-id='5cacf792' size-in-bits='64' id='9c49f6a8'/>
    <pointer-type-def type-id='6c6f64a9' size-in-bits='64' id='5e96dc5c'/>
    <pointer-type-def type-id='5e96dc5c' size-in-bits='64' id='5d7d0dc2'/>
    <pointer-type-def type-id='5da05175' size-in-bits='64' id='4b06e995'/>
    <pointer-type-def type-id='ecef5c48' size-in-bits='64' id='9c74761e'/>
    <pointer-type-def type-id='ef185b2c' size-in-bits='64' id='5e8d0bd9'/>
    <pointer-type-def type-id='94c6a5c5' size-in-bits='64' id='3bda30d0'/>
    <pointer-type-def type-id='72655b0e' size-in-bits='64' id='77880730'/>
    <pointer-type-def type-id='3bda30d0' size-in-bits='64' id='327b198e'/>
    <pointer-type-def type-id='35477c41' size-in-bits='64' id='808fb9f9'/>
    <pointer-type-def type-id='d35149e0' size-in-bits='64' id='13248006'/>
    <pointer-type-def type-id='bbf746e4' size-in-bits='64' id='61efabb3'/>
    <pointer-type-def type-id='61efabb3' size-in-bits='64' id='c54b21db'/>
    <pointer-type-def type-id='efe55672' size-in-bits='64' id='414af2e0'/>
    <pointer-type-def type-id='cd262f7f' size-in-bits='64' id='b8e85e47'/>
    <pointer-type-def type-id='d3104e3a' size-in-bits='64' id='f96a5cd4'/>
    <pointer-type-def type-id='ed652fd4' size-in-bits='64' id='12ad3ffe'/>
    <pointer-type-def type-id='967b58ac' size-in-bits='64' id='69d9b16e'/>
    <pointer-type-def type-id='cf4b2920' size-in-bits='64' id='95fdcf9a'/>
    <pointer-type-def type-id='1e93397b' size-in-bits='64' id='b6f2bf07'/>
    <pointer-type-def type-id='1b8c73d7' size-in-bits='64' id='239c71f3'/>
    <pointer-type-def type-id='5c15af66' size-in-bits='64' id='4e1d00e8'/>
    <pointer-type-def type-id='f8986381' size-in-bits='64' id='8ecc796d'/>
    <pointer-type-def type-id='a329d97b' size-in-bits='64' id='230f662f'/>
    <pointer-type-def type-id='d8d36313' size-in-bits='64' id='bf98786f'/>
    <pointer-type-def type-id='676ba56b' size-in-bits='64' id='7a00ac8f'/>
    <pointer-type-def type-id='9b4d9879' size-in-bits='64' id='b19698d5'/>
    <pointer-type-def type-id='93fa16b4' size-in-bits='64' id='c62e471e'/>
    <pointer-type-def type-id='a9247eec' size-in-bits='64' id='477e74b6'/>
    <pointer-type-def type-id='803e6076' size-in-bits='64' id='393a3a70'/>
    <pointer-type-def type-id='2d2c941b' size-in-bits='64' id='4d5c975f'/>
    <pointer-type-def type-id='1e92bd2f' size-in-bits='64' id='f340706b'/>
    <pointer-type-def type-id='cc1b79b5' size-in-bits='64' id='79fd2591'/>
    <pointer-type-def type-id='be725a3d' size-in-bits='64' id='7ad5d659'/>
    <pointer-type-def type-id='5d8f64dd' size-in-bits='64' id='a9f2a8a9'/>
    <pointer-type-def type-id='80b3e7ff' size-in-bits='64' id='831f510b'/>
    <pointer-type-def type-id='38497f30' size-in-bits='64' id='809e6752'/>
    <pointer-type-def type-id='e52ca2bb' size-in-bits='64' id='2ea79c1f'/>
    <pointer-type-def type-id='5a17561e' size-in-bits='64' id='90e99358'/>
    <pointer-type-def type-id='464a6591' size-in-bits='64' id='13d8c33d'/>
    <pointer-type-def type-id='96de7758' size-in-bits='64' id='4e2a62ea'/>
    <pointer-type-def type-id='6fc1ecc0' size-in-bits='64' id='a359f652'/>
    <pointer-type-def type-id='af2eb2cb' size-in-bits='64' id='ec241ed7'/>
    <pointer-type-def type-id='476dfc0e' size-in-bits='64' id='f968a848'/>
    <pointer-type-def type-id='f1dbfaf8' size-in-bits='64' id='72f7daba'/>
    <pointer-type-def type-id='b7e94138' size-in-bits='64' id='25a31fba'/>
    <pointer-type-def type-id='b9d241df' size-in-bits='64' id='af61a333'/>
    <pointer-type-def type-id='f236f1b9' size-in-bits='64' id='a95f32a5'/>
    <pointer-type-def type-id='1b6b271b' size-in-bits='64' id='a58c5557'/>
    <pointer-type-def type-id='307954a0' size-in-bits='64' id='d55127aa'/>
    <pointer-type-def type-id='1fa485fe' size-in-bits='64' id='872ef630'/>
    <pointer-type-def type-id='ad9a1395' size-in-bits='64' id='e1f978f1'/>
    <pointer-type-def type-id='340fb085' size-in-bits='64' id='f5a255a1'/>
    <pointer-type-def type-id='1fa485ff' size-in-bits='64' id='872ef631'/>
    <pointer-type-def type-id='e734dd92' size-in-bits='64' id='2f6bd4fc'/>
    <pointer-type-def type-id='99e84207' size-in-bits='64' id='b90c8623'/>
    <pointer-type-def type-id='93df6e5d' size-in-bits='64' id='62e03979'/>
    <pointer-type-def type-id='84d675e2' size-in-bits='64' id='59d5850c'/>
    <pointer-type-def type-id='3b114e15' size-in-bits='64' id='a472f279'/>
    <pointer-type-def type-id='75be5776' size-in-bits='64' id='773ab6b0'/>
    <pointer-type-def type-id='fc108d68' size-in-bits='64' id='b5802b82'/>
    <pointer-type-def type-id='3cc2e681' size-in-bits='64' id='781d577d'/>
    <pointer-type-def type-id='8b9376c5' size-in-bits='64' id='3138f4e1'/>
    <pointer-type-def type-id='14496b7e' size-in-bits='64' id='b5c9ef28'/>
    <pointer-type-def type-id='da528a91' size-in-bits='64' id='ceda77ad'/>
    <pointer-type-def type-id='203c694d' size-in-bits='64' id='5eb8f7b1'/>
    <pointer-type-def type-id='8765a37e' size-in-bits='64' id='7aafb170'/>
    <pointer-type-def type-id='2736aead' size-in-bits='64' id='48baf699'/>
    <pointer-type-def type-id='446455eb' size-in-bits='64' id='d8a8f5bf'/>
    <pointer-type-def type-id='8a25bd0c' size-in-bits='64' id='c713b046'/>
    <pointer-type-def type-id='47949afa' size-in-bits='64' id='b7f13f9c'/>
    <pointer-type-def type-id='dbc99794' size-in-bits='64' id='6ae1f25e'/>
    <pointer-type-def type-id='2cdf74e1' size-in-bits='64' id='7b71d30d'/>
    <pointer-type-def type-id='8b588b73' size-in-bits='64' id='6906984f'/>
    <pointer-type-def type-id='3dcd688c' size-in-bits='64' id='85b3db66'/>
    <pointer-type-def type-id='c12d14ed' size-in-bits='64' id='a753ed89'/>
    <pointer-type-def type-id='34c17395' size-in-bits='64' id='6c333cb9'/>
    <pointer-type-def type-id='c434d77d' size-in-bits='64' id='b9dbdfc1'/>
    <pointer-type-def type-id='4e041910' size-in-bits='64' id='12502192'/>
    <pointer-type-def type-id='00b80bb1' size-in-bits='64' id='5a34a315'/>
    <pointer-type-def type-id='c1309e11' size-in-bits='64' id='7f7bb08d'/>
    <pointer-type-def type-id='ab5cdd0f' size-in-bits='64' id='9c2896eb'/>
    <pointer-type-def type-id='f7a53d19' size-in-bits='64' id='af42a515'/>
    <pointer-type-def type-id='0d627ec2' size-in-bits='64' id='de3cfc24'/>
    <pointer-type-def type-id='8b8fabfb' size-in-bits='64' id='159d9447'/>
    <pointer-type-def type-id='8b8fabfc' size-in-bits='64' id='159d9448'/>
    <pointer-type-def type-id='27e3d62e' size-in-bits='64' id='ae9eb7b8'/>
    <pointer-type-def type-id='0aed0cd4' size-in-bits='64' id='d67b08d6'/>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' id='90421557'/>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' id='5d6479ae'/>
    <pointer-type-def type-id='551ded88' size-in-bits='64' id='3b24ff62'/>
    <pointer-type-def type-id='2c6bc8e9' size-in-bits='64' id='cec7cdd5'/>
    <pointer-type-def type-id='1d44e852' size-in-bits='64' id='463ce60c'/>
    <pointer-type-def type-id='d2f451ab' size-in-bits='64' id='0c338a17'/>
    <pointer-type-def type-id='f38d6b88' size-in-bits='64' id='8bbbee3a'/>
    <pointer-type-def type-id='02607454' size-in-bits='64' id='05a04496'/>
    <pointer-type-def type-id='2919e645' size-in-bits='64' id='aa808351'/>
    <pointer-type-def type-id='1303dfa9' size-in-bits='64' id='848559c5'/>
    <pointer-type-def type-id='899d87c4' size-in-bits='64' id='a0a742e6'/>
    <pointer-type-def type-id='e195cb3a' size-in-bits='64' id='7a54a304'/>
    <pointer-type-def type-id='899d87c5' size-in-bits='64' id='a0a742e7'/>
    <pointer-type-def type-id='fb63e7e4' size-in-bits='64' id='c9c154f6'/>
    <pointer-type-def type-id='034e4c94' size-in-bits='64' id='89f8fb76'/>
    <pointer-type-def type-id='7d15e9ba' size-in-bits='64' id='b7e9237c'/>
    <pointer-type-def type-id='4a7ed5f7' size-in-bits='64' id='390ab52b'/>
    <pointer-type-def type-id='1820510f' size-in-bits='64' id='880dd25b'/>
    <pointer-type-def type-id='dfe82341' size-in-bits='64' id='9fa474cd'/>
    <pointer-type-def type-id='e195cb3b' size-in-bits='64' id='7a54a305'/>
    <pointer-type-def type-id='4e444fc2' size-in-bits='64' id='e8abe39c'/>
    <pointer-type-def type-id='e2ba0529' size-in-bits='64' id='a606612d'/>
    <pointer-type-def type-id='63e47d95' size-in-bits='64' id='a2081dd9'/>
    <pointer-type-def type-id='597fae29' size-in-bits='64' id='f90815a5'/>
    <pointer-type-def type-id='bce4ce04' size-in-bits='64' id='ccdf525e'/>
    <pointer-type-def type-id='1a0fca0b' size-in-bits='64' id='060ebe9f'/>
    <pointer-type-def type-id='39e3e7fa' size-in-bits='64' id='6b99d65c'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='57317fbf' size-in-bits='64' id='e1671653'/>
    <pointer-type-def type-id='aca23a32' size-in-bits='64' id='9cca24ec'/>
    <pointer-type-def type-id='b469976e' size-in-bits='64' id='0d3caf00'/>
    <class-decl name='hl_clr_ref' is-struct='yes' visibility='default' is-declaration-only='yes' id='00c4a4d7'/>
    <class-decl name='hl_jref' is-struct='yes' visibility='default' is-declaration-only='yes' id='228b5c25'/>
    <class-decl name='hl_method' is-struct='yes' visibility='default' is-declaration-only='yes' id='34a2c0df'/>
    <class-decl name='hl_object' is-struct='yes' visibility='default' is-declaration-only='yes' id='4a9f9259'/>
    <class-decl name='hl_profiler' is-struct='yes' visibility='default' is-declaration-only='yes' id='6bdfacd7'/>
    <class-decl name='hl_table' is-struct='yes' visibility='default' is-declaration-only='yes' id='f1085016'/>
    <class-decl name='hl_table_writer' is-struct='yes' visibility='default' is-declaration-only='yes' id='07f27d04'/>
    <class-decl name='hl_thread' is-struct='yes' visibility='default' is-declaration-only='yes' id='2f66e776'/>
    <class-decl name='hl_type' is-struct='yes' visibility='default' is-declaration-only='yes' id='af9d9452'/>
    <class-decl name='hl_vm' is-struct='yes' visibility='default' is-declaration-only='yes' id='12d41563'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='plugin_struct_hl_allocator' type-id='09b113eb' mangled-name='plugin_struct_hl_allocator' visibility='default' elf-symbol-id='plugin_struct_hl_allocator'/>
    <var-decl name='plugin_struct_hl_setting' type-id='dc401c14' mangled-name='plugin_struct_hl_setting' visibility='default' elf-symbol-id='plugin_struct_hl_setting'/>
    <var-decl name='plugin_enum_hl_setting_kind' type-id='33becd02' mangled-name='plugin_enum_hl_setting_kind' visibility='default' elf-symbol-id='plugin_enum_hl_setting_kind'/>
    <var-decl name='plugin_of_HL_FRACTION_ONE' type-id='22ad8c89' mangled-name='plugin_of_HL_FRACTION_ONE' visibility='default' elf-symbol-id='plugin_of_HL_FRACTION_ONE'/>
    <var-decl name='plugin_function_hl_status_text' type-id='427b387f' mangled-name='plugin_function_hl_status_text' visibility='default' elf-symbol-id='plugin_function_hl_status_text'/>
    <var-decl name='plugin_function_hl_version' type-id='e5f872ed' mangled-name='plugin_function_hl_version' visibility='default' elf-symbol-id='plugin_function_hl_version'/>
    <var-decl name='plugin_struct_hl_error' type-id='c66a15e2' mangled-name='plugin_struct_hl_error' visibility='default' elf-symbol-id='plugin_struct_hl_error'/>
    <var-decl name='plugin_enum_hl_status' type-id='e30d71bb' mangled-name='plugin_enum_hl_status' visibility='default' elf-symbol-id='plugin_enum_hl_status'/>
    <var-decl name='plugin_struct_hl_clr_bound' type-id='d70d3864' mangled-name='plugin_struct_hl_clr_bound' visibility='default' elf-symbol-id='plugin_struct_hl_clr_bound'/>
    <var-decl name='plugin_struct_hl_clr_moved_range' type-id='03f1fe2b' mangled-name='plugin_struct_hl_clr_moved_range' visibility='default' elf-symbol-id='plugin_struct_hl_clr_moved_range'/>
    <var-decl name='plugin_struct_hl_clr_surviving_range' type-id='946febe5' mangled-name='plugin_struct_hl_clr_surviving_range' visibility='default' elf-symbol-id='plugin_struct_hl_clr_surviving_range'/>
    <var-decl name='plugin_struct_hl_clr_heap_stats' type-id='53042a4e' mangled-name='plugin_struct_hl_clr_heap_stats' visibility='default' elf-symbol-id='plugin_struct_hl_clr_heap_stats'/>
    <var-decl name='plugin_struct_hl_clr_sample' type-id='4f9df1a2' mangled-name='plugin_struct_hl_clr_sample' visibility='default' elf-symbol-id='plugin_struct_hl_clr_sample'/>
    <var-decl name='plugin_struct_hl_clr_callbacks' type-id='187ccc64' mangled-name='plugin_struct_hl_clr_callbacks' visibility='default' elf-symbol-id='plugin_struct_hl_clr_callbacks'/>
    <var-decl name='plugin_struct_hl_clr_info' type-id='9e425ecc' mangled-name='plugin_struct_hl_clr_info' visibility='default' elf-symbol-id='plugin_struct_hl_clr_info'/>
    <var-decl name='plugin_enum_hl_clr_generation' type-id='954623e3' mangled-name='plugin_enum_hl_clr_generation' visibility='default' elf-symbol-id='plugin_enum_hl_clr_generation'/>
    <var-decl name='plugin_enum_hl_clr_root_kind' type-id='20ced8bc' mangled-name='plugin_enum_hl_clr_root_kind' visibility='default' elf-symbol-id='plugin_enum_hl_clr_root_kind'/>
    <var-decl name='plugin_enum_hl_clr_root_flags' type-id='4ef433d5' mangled-name='plugin_enum_hl_clr_root_flags' visibility='default' elf-symbol-id='plugin_enum_hl_clr_root_flags'/>
    <var-decl name='plugin_enum_hl_clr_suspend_reason' type-id='5bb7c4ec' mangled-name='plugin_enum_hl_clr_suspend_reason' visibility='default' elf-symbol-id='plugin_enum_hl_clr_suspend_reason'/>
    <var-decl name='plugin_enum_hl_clr_handle_type' type-id='da382790' mangled-name='plugin_enum_hl_clr_handle_type' visibility='default' elf-symbol-id='plugin_enum_hl_clr_handle_type'/>
    <var-decl name='plugin_enum_hl_clr_gc_reason' type-id='fbbfcca0' mangled-name='plugin_enum_hl_clr_gc_reason' visibility='default' elf-symbol-id='plugin_enum_hl_clr_gc_reason'/>
    <var-decl name='plugin_enum_hl_clr_gc_type' type-id='18966d64' mangled-name='plugin_enum_hl_clr_gc_type' visibility='default' elf-symbol-id='plugin_enum_hl_clr_gc_type'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_CLASS_LOADS' type-id='68e2f3d5' mangled-name='plugin_of_HL_CLR_MONITOR_CLASS_LOADS' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_CLASS_LOADS'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_JIT_COMPILATION' type-id='8697ae32' mangled-name='plugin_of_HL_CLR_MONITOR_JIT_COMPILATION' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_JIT_COMPILATION'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_EXCEPTIONS' type-id='455b7b41' mangled-name='plugin_of_HL_CLR_MONITOR_EXCEPTIONS' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_EXCEPTIONS'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_GC' type-id='1edc5c2d' mangled-name='plugin_of_HL_CLR_MONITOR_GC' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_GC'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_OBJECT_ALLOCATED' type-id='9cd8c14c' mangled-name='plugin_of_HL_CLR_MONITOR_OBJECT_ALLOCATED' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_OBJECT_ALLOCATED'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_THREADS' type-id='f9214e44' mangled-name='plugin_of_HL_CLR_MONITOR_THREADS' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_THREADS'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_ENTERLEAVE' type-id='206cb300' mangled-name='plugin_of_HL_CLR_MONITOR_ENTERLEAVE' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_ENTERLEAVE'/>
    <var-decl name='plugin_of_HL_CLR_MONITOR_SUSPENDS' type-id='e1d382ac' mangled-name='plugin_of_HL_CLR_MONITOR_SUSPENDS' visibility='default' elf-symbol-id='plugin_of_HL_CLR_MONITOR_SUSPENDS'/>
    <var-decl name='plugin_of_HL_CLR_ENABLE_OBJECT_ALLOCATED' type-id='339635eb' mangled-name='plugin_of_HL_CLR_ENABLE_OBJECT_ALLOCATED' visibility='default' elf-symbol-id='plugin_of_HL_CLR_ENABLE_OBJECT_ALLOCATED'/>
    <var-decl name='plugin_of_HL_CLR_ENABLE_STACK_SNAPSHOT' type-id='49fc8593' mangled-name='plugin_of_HL_CLR_ENABLE_STACK_SNAPSHOT' visibility='default' elf-symbol-id='plugin_of_HL_CLR_ENABLE_STACK_SNAPSHOT'/>
    <var-decl name='plugin_of_HL_CLR_HIGH_BASIC_GC' type-id='04ec2e40' mangled-name='plugin_of_HL_CLR_HIGH_BASIC_GC' visibility='default' elf-symbol-id='plugin_of_HL_CLR_HIGH_BASIC_GC'/>
    <var-decl name='plugin_of_HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED' type-id='0bcf30da' mangled-name='plugin_of_HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED' visibility='default' elf-symbol-id='plugin_of_HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED'/>
    <var-decl name='plugin_of_HL_CLR_HIGH_MONITOR_EVENT_PIPE' type-id='fa20461d' mangled-name='plugin_of_HL_CLR_HIGH_MONITOR_EVENT_PIPE' visibility='default' elf-symbol-id='plugin_of_HL_CLR_HIGH_MONITOR_EVENT_PIPE'/>
    <var-decl name='plugin_of_HL_CLR_HIGH_OBJECT_TAG' type-id='31ed9e6f' mangled-name='plugin_of_HL_CLR_HIGH_OBJECT_TAG' visibility='default' elf-symbol-id='plugin_of_HL_CLR_HIGH_OBJECT_TAG'/>
    <var-decl name='plugin_of_HL_CLR_KEYWORD_GC' type-id='d6c4f0e8' mangled-name='plugin_of_HL_CLR_KEYWORD_GC' visibility='default' elf-symbol-id='plugin_of_HL_CLR_KEYWORD_GC'/>
    <var-decl name='plugin_of_HL_CLR_KEYWORD_GC_RANGES' type-id='ff13322f' mangled-name='plugin_of_HL_CLR_KEYWORD_GC_RANGES' visibility='default' elf-symbol-id='plugin_of_HL_CLR_KEYWORD_GC_RANGES'/>
    <var-decl name='plugin_of_HL_CLR_KEYWORD_ALLOCATION_SAMPLING' type-id='11ffb17e' mangled-name='plugin_of_HL_CLR_KEYWORD_ALLOCATION_SAMPLING' visibility='default' elf-symbol-id='plugin_of_HL_CLR_KEYWORD_ALLOCATION_SAMPLING'/>
    <var-decl name='plugin_of_HL_CLR_BATCH' type-id='afa69cc0' mangled-name='plugin_of_HL_CLR_BATCH' visibility='default' elf-symbol-id='plugin_of_HL_CLR_BATCH'/>
    <var-decl name='plugin_struct_hl_jvmti_sample' type-id='859e4bf1' mangled-name='plugin_struct_hl_jvmti_sample' visibility='default' elf-symbol-id='plugin_struct_hl_jvmti_sample'/>
    <var-decl name='plugin_struct_hl_jvmti_callbacks' type-id='1e674fbd' mangled-name='plugin_struct_hl_jvmti_callbacks' visibility='default' elf-symbol-id='plugin_struct_hl_jvmti_callbacks'/>
    <var-decl name='plugin_struct_hl_jvmti_reference' type-id='10763bee' mangled-name='plugin_struct_hl_jvmti_reference' visibility='default' elf-symbol-id='plugin_struct_hl_jvmti_reference'/>
    <var-decl name='plugin_struct_hl_jvmti_functions' type-id='0447d186' mangled-name='plugin_struct_hl_jvmti_functions' visibility='default' elf-symbol-id='plugin_struct_hl_jvmti_functions'/>
    <var-decl name='plugin_enum_hl_jvmti_capability' type-id='c3218bce' mangled-name='plugin_enum_hl_jvmti_capability' visibility='default' elf-symbol-id='plugin_enum_hl_jvmti_capability'/>
    <var-decl name='plugin_enum_hl_jvmti_event' type-id='7874f3d8' mangled-name='plugin_enum_hl_jvmti_event' visibility='default' elf-symbol-id='plugin_enum_hl_jvmti_event'/>
    <var-decl name='plugin_enum_hl_jvmti_reference_kind' type-id='7dcef878' mangled-name='plugin_enum_hl_jvmti_reference_kind' visibility='default' elf-symbol-id='plugin_enum_hl_jvmti_reference_kind'/>
    <var-decl name='plugin_enum_hl_jvmti_visit' type-id='99d83f3b' mangled-name='plugin_enum_hl_jvmti_visit' visibility='default' elf-symbol-id='plugin_enum_hl_jvmti_visit'/>
    <var-decl name='plugin_function_hl_plugin_entry' type-id='99fdec98' mangled-name='plugin_function_hl_plugin_entry' visibility='default' elf-symbol-id='plugin_function_hl_plugin_entry'/>
    <var-decl name='plugin_struct_hl_plugin' type-id='60c971bd' mangled-name='plugin_struct_hl_plugin' visibility='default' elf-symbol-id='plugin_struct_hl_plugin'/>
    <var-decl name='plugin_of_HL_PLUGIN_ABI' type-id='103db900' mangled-name='plugin_of_HL_PLUGIN_ABI' visibility='default' elf-symbol-id='plugin_of_HL_PLUGIN_ABI'/>
    <var-decl name='function_hl_profiler_list' type-id='59d5850c' mangled-name='function_hl_profiler_list' visibility='default' elf-symbol-id='function_hl_profiler_list'/>
    <var-decl name='function_hl_profiler_live' type-id='62e03979' mangled-name='function_hl_profiler_live' visibility='default' elf-symbol-id='function_hl_profiler_live'/>
    <var-decl name='function_hl_profiler_costs' type-id='3b24ff62' mangled-name='function_hl_profiler_costs' visibility='default' elf-symbol-id='function_hl_profiler_costs'/>
    <var-decl name='struct_hl_live' type-id='a54527fe' mangled-name='struct_hl_live' visibility='default' elf-symbol-id='struct_hl_live'/>
    <var-decl name='struct_hl_costs' type-id='13d181a6' mangled-name='struct_hl_costs' visibility='default' elf-symbol-id='struct_hl_costs'/>
    <var-decl name='function_heaplab_query' type-id='a472f279' mangled-name='function_heaplab_query' visibility='default' elf-symbol-id='function_heaplab_query'/>
    <var-decl name='struct_hl_query' type-id='0da39b64' mangled-name='struct_hl_query' visibility='default' elf-symbol-id='struct_hl_query'/>
    <var-decl name='enum_hl_question' type-id='d2900591' mangled-name='enum_hl_question' visibility='default' elf-symbol-id='enum_hl_question'/>
    <var-decl name='plugin_struct_hl_host' type-id='2415b6ca' mangled-name='plugin_struct_hl_host' visibility='default' elf-symbol-id='plugin_struct_hl_host'/>
    <var-decl name='plugin_struct_hl_env' type-id='10092855' mangled-name='plugin_struct_hl_env' visibility='default' elf-symbol-id='plugin_struct_hl_env'/>
    <var-decl name='plugin_struct_hl_tracked' type-id='9c74761e' mangled-name='plugin_struct_hl_tracked' visibility='default' elf-symbol-id='plugin_struct_hl_tracked'/>
    <var-decl name='plugin_struct_hl_strategy' type-id='4068e1db' mangled-name='plugin_struct_hl_strategy' visibility='default' elf-symbol-id='plugin_struct_hl_strategy'/>
    <var-decl name='plugin_enum_hl_answers' type-id='04473d98' mangled-name='plugin_enum_hl_answers' visibility='default' elf-symbol-id='plugin_enum_hl_answers'/>
    <var-decl name='plugin_of_HL_NEEDS_HEADER_TAG' type-id='32ff3cde' mangled-name='plugin_of_HL_NEEDS_HEADER_TAG' visibility='default' elf-symbol-id='plugin_of_HL_NEEDS_HEADER_TAG'/>
    <var-decl name='function_hl_strategy_named' type-id='dea97d8c' mangled-name='function_hl_strategy_named' visibility='default' elf-symbol-id='function_hl_strategy_named'/>
    <var-decl name='function_hl_strategy_at' type-id='8d5cafb7' mangled-name='function_hl_strategy_at' visibility='default' elf-symbol-id='function_hl_strategy_at'/>
    <var-decl name='function_hl_table_create' type-id='69d9b16e' mangled-name='function_hl_table_create' visibility='default' elf-symbol-id='function_hl_table_create'/>
    <var-decl name='function_hl_table_destroy' type-id='a606612d' mangled-name='function_hl_table_destroy' visibility='default' elf-symbol-id='function_hl_table_destroy'/>
    <var-decl name='function_hl_table_add_writer' type-id='b5802b82' mangled-name='function_hl_table_add_writer' visibility='default' elf-symbol-id='function_hl_table_add_writer'/>
    <var-decl name='function_hl_table_add' type-id='b5c9ef28' mangled-name='function_hl_table_add' visibility='default' elf-symbol-id='function_hl_table_add'/>
    <var-decl name='function_hl_table_begin_collection' type-id='a606612d' mangled-name='function_hl_table_begin_collection' visibility='default' elf-symbol-id='function_hl_table_begin_collection'/>
    <var-decl name='function_hl_table_collected' type-id='3138f4e1' mangled-name='function_hl_table_collected' visibility='default' elf-symbol-id='function_hl_table_collected'/>
    <var-decl name='function_hl_table_moved' type-id='781d577d' mangled-name='function_hl_table_moved' visibility='default' elf-symbol-id='function_hl_table_moved'/>
    <var-decl name='function_hl_table_finish_collection' type-id='773ab6b0' mangled-name='function_hl_table_finish_collection' visibility='default' elf-symbol-id='function_hl_table_finish_collection'/>
    <var-decl name='function_hl_table_find' type-id='b6f2bf07' mangled-name='function_hl_table_find' visibility='default' elf-symbol-id='function_hl_table_find'/>
    <var-decl name='function_hl_table_each' type-id='95fdcf9a' mangled-name='function_hl_table_each' visibility='default' elf-symbol-id='function_hl_table_each'/>
    <var-decl name='struct_hl_table_object' type-id='864630d6' mangled-name='struct_hl_table_object' visibility='default' elf-symbol-id='struct_hl_table_object'/>
    <var-decl name='function_hl_vm_create' type-id='239c71f3' mangled-name='function_hl_vm_create' visibility='default' elf-symbol-id='function_hl_vm_create'/>
    <var-decl name='function_hl_vm_attach' type-id='6c333cb9' mangled-name='function_hl_vm_attach' visibility='default' elf-symbol-id='function_hl_vm_attach'/>
    <var-decl name='function_hl_vm_shut_down' type-id='ccdf525e' mangled-name='function_hl_vm_shut_down' visibility='default' elf-symbol-id='function_hl_vm_shut_down'/>
    <var-decl name='function_hl_vm_destroy' type-id='ccdf525e' mangled-name='function_hl_vm_destroy' visibility='default' elf-symbol-id='function_hl_vm_destroy'/>
    <var-decl name='function_hl_define_type' type-id='b9dbdfc1' mangled-name='function_hl_define_type' visibility='default' elf-symbol-id='function_hl_define_type'/>
    <var-decl name='function_hl_define_method' type-id='a753ed89' mangled-name='function_hl_define_method' visibility='default' elf-symbol-id='function_hl_define_method'/>
    <var-decl name='function_hl_type_name' type-id='06255ed9' mangled-name='function_hl_type_name' visibility='default' elf-symbol-id='function_hl_type_name'/>
    <var-decl name='function_hl_method_name' type-id='d00b2d32' mangled-name='function_hl_method_name' visibility='default' elf-symbol-id='function_hl_method_name'/>
    <var-decl name='function_hl_type_id' type-id='f96a5cd4' mangled-name='function_hl_type_id' visibility='default' elf-symbol-id='function_hl_type_id'/>
    <var-decl name='function_hl_thread_start' type-id='7f7bb08d' mangled-name='function_hl_thread_start' visibility='default' elf-symbol-id='function_hl_thread_start'/>
    <var-decl name='function_hl_thread_end' type-id='a2081dd9' mangled-name='function_hl_thread_end' visibility='default' elf-symbol-id='function_hl_thread_end'/>
    <var-decl name='function_hl_enter' type-id='d8a8f5bf' mangled-name='function_hl_enter' visibility='default' elf-symbol-id='function_hl_enter'/>
    <var-decl name='function_hl_leave' type-id='ceda77ad' mangled-name='function_hl_leave' visibility='default' elf-symbol-id='function_hl_leave'/>
    <var-decl name='function_hl_depth' type-id='de3cfc24' mangled-name='function_hl_depth' visibility='default' elf-symbol-id='function_hl_depth'/>
    <var-decl name='function_hl_catch' type-id='5eb8f7b1' mangled-name='function_hl_catch' visibility='default' elf-symbol-id='function_hl_catch'/>
    <var-decl name='function_hl_throw' type-id='7b71d30d' mangled-name='function_hl_throw' visibility='default' elf-symbol-id='function_hl_throw'/>
    <var-decl name='function_hl_new_array' type-id='b7f13f9c' mangled-name='function_hl_new_array' visibility='default' elf-symbol-id='function_hl_new_array'/>
    <var-decl name='function_hl_new_sized' type-id='6ae1f25e' mangled-name='function_hl_new_sized' visibility='default' elf-symbol-id='function_hl_new_sized'/>
    <var-decl name='function_hl_type_of' type-id='77880730' mangled-name='function_hl_type_of' visibility='default' elf-symbol-id='function_hl_type_of'/>
    <var-decl name='function_hl_size_of' type-id='159d9448' mangled-name='function_hl_size_of' visibility='default' elf-symbol-id='function_hl_size_of'/>
    <var-decl name='function_hl_slot_count' type-id='159d9447' mangled-name='function_hl_slot_count' visibility='default' elf-symbol-id='function_hl_slot_count'/>
    <var-decl name='function_hl_payload' type-id='e1671653' mangled-name='function_hl_payload' visibility='default' elf-symbol-id='function_hl_payload'/>
    <var-decl name='function_hl_array_length' type-id='159d9448' mangled-name='function_hl_array_length' visibility='default' elf-symbol-id='function_hl_array_length'/>
    <var-decl name='function_hl_array_elements' type-id='9cca24ec' mangled-name='function_hl_array_elements' visibility='default' elf-symbol-id='function_hl_array_elements'/>
    <var-decl name='function_hl_new_in' type-id='7aafb170' mangled-name='function_hl_new_in' visibility='default' elf-symbol-id='function_hl_new_in'/>
    <var-decl name='function_hl_generation_of' type-id='f974e8cf' mangled-name='function_hl_generation_of' visibility='default' elf-symbol-id='function_hl_generation_of'/>
    <var-decl name='function_hl_address_of' type-id='159d9448' mangled-name='function_hl_address_of' visibility='default' elf-symbol-id='function_hl_address_of'/>
    <var-decl name='function_hl_handle_new' type-id='12502192' mangled-name='function_hl_handle_new' visibility='default' elf-symbol-id='function_hl_handle_new'/>
    <var-decl name='function_hl_handle_new_dependent' type-id='af42a515' mangled-name='function_hl_handle_new_dependent' visibility='default' elf-symbol-id='function_hl_handle_new_dependent'/>
    <var-decl name='function_hl_static' type-id='85b3db66' mangled-name='function_hl_static' visibility='default' elf-symbol-id='function_hl_static'/>
    <var-decl name='function_hl_handle_get' type-id='12ad3ffe' mangled-name='function_hl_handle_get' visibility='default' elf-symbol-id='function_hl_handle_get'/>
    <var-decl name='function_hl_handle_set' type-id='060ebe9f' mangled-name='function_hl_handle_set' visibility='default' elf-symbol-id='function_hl_handle_set'/>
    <var-decl name='function_hl_handle_value' type-id='12ad3ffe' mangled-name='function_hl_handle_value' visibility='default' elf-symbol-id='function_hl_handle_value'/>
    <var-decl name='function_hl_handle_free' type-id='9c2896eb' mangled-name='function_hl_handle_free' visibility='default' elf-symbol-id='function_hl_handle_free'/>
    <var-decl name='function_hl_collect' type-id='48baf699' mangled-name='function_hl_collect' visibility='default' elf-symbol-id='function_hl_collect'/>
    <var-decl name='function_hl_run_finalizers' type-id='ceda77ad' mangled-name='function_hl_run_finalizers' visibility='default' elf-symbol-id='function_hl_run_finalizers'/>
    <var-decl name='function_hl_add_memory_pressure' type-id='6906984f' mangled-name='function_hl_add_memory_pressure' visibility='default' elf-symbol-id='function_hl_add_memory_pressure'/>
    <var-decl name='function_hl_remove_memory_pressure' type-id='6b99d65c' mangled-name='function_hl_remove_memory_pressure' visibility='default' elf-symbol-id='function_hl_remove_memory_pressure'/>
    <var-decl name='function_hl_verify' type-id='5a34a315' mangled-name='function_hl_verify' visibility='default' elf-symbol-id='function_hl_verify'/>
    <var-decl name='function_hl_vm_get_stats' type-id='cec7cdd5' mangled-name='function_hl_vm_get_stats' visibility='default' elf-symbol-id='function_hl_vm_get_stats'/>
    <var-decl name='function_hl_new_slow' type-id='c713b046' mangled-name='function_hl_new_slow' visibility='default' elf-symbol-id='function_hl_new_slow'/>
    <var-decl name='function_hl_store_slow' type-id='f90815a5' mangled-name='function_hl_store_slow' visibility='default' elf-symbol-id='function_hl_store_slow'/>
    <var-decl name='struct_hl_vm_config' type-id='414af2e0' mangled-name='struct_hl_vm_config' visibility='default' elf-symbol-id='struct_hl_vm_config'/>
    <var-decl name='struct_hl_type_spec' type-id='13248006' mangled-name='struct_hl_type_spec' visibility='default' elf-symbol-id='struct_hl_type_spec'/>
    <var-decl name='struct_hl_handle' type-id='a317f90a' mangled-name='struct_hl_handle' visibility='default' elf-symbol-id='struct_hl_handle'/>
    <var-decl name='struct_hl_vm_stats' type-id='b8e85e47' mangled-name='struct_hl_vm_stats' visibility='default' elf-symbol-id='struct_hl_vm_stats'/>
    <var-decl name='struct_hl_thread_fast' type-id='4b06e995' mangled-name='struct_hl_thread_fast' visibility='default' elf-symbol-id='struct_hl_thread_fast'/>
    <var-decl name='struct_hl_type_fast' type-id='808fb9f9' mangled-name='struct_hl_type_fast' visibility='default' elf-symbol-id='struct_hl_type_fast'/>
    <var-decl name='enum_hl_generation' type-id='65f07b03' mangled-name='enum_hl_generation' visibility='default' elf-symbol-id='enum_hl_generation'/>
    <var-decl name='enum_hl_handle_kind' type-id='7c98718a' mangled-name='enum_hl_handle_kind' visibility='default' elf-symbol-id='enum_hl_handle_kind'/>
    <var-decl name='enum_hl_collect_flags' type-id='1d93aea9' mangled-name='enum_hl_collect_flags' visibility='default' elf-symbol-id='enum_hl_collect_flags'/>
    <var-decl name='enum_hl_reason' type-id='d3923b25' mangled-name='enum_hl_reason' visibility='default' elf-symbol-id='enum_hl_reason'/>
    <var-decl name='of_HL_MAX_GENERATIONS' type-id='24cccc4a' mangled-name='of_HL_MAX_GENERATIONS' visibility='default' elf-symbol-id='of_HL_MAX_GENERATIONS'/>
    <function-type size-in-bits='64' id='876daa50'>
      <parameter type-id='10092855'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5e814494'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='c425a155'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c8c575c3'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='2fa85918'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='f2ec106b'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='7828f4d7'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c425a155'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='403dbc71'>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='5d560bb8'>
      <parameter type-id='1b59e676'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='0abd3e8d'>
      <parameter type-id='2ba0728d'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='8e2a0f83'>
      <parameter type-id='07c33437'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='4cd98662'>
      <parameter type-id='80f4b756'/>
      <return type-id='b99a48b2'/>
    </function-type>
    <function-type size-in-bits='64' id='3b089a2b'>
      <parameter type-id='b59d7dce'/>
      <return type-id='b99a48b2'/>
    </function-type>
    <function-type size-in-bits='64' id='7c9f8f0b'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='65f07b03'/>
    </function-type>
    <function-type size-in-bits='64' id='9a962108'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='bffa2639'/>
      <return type-id='99d83f3b'/>
    </function-type>
    <function-type size-in-bits='64' id='967b58ac'>
      <parameter type-id='5d6da330'/>
      <parameter type-id='26e79ed2'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='cf4b2920'>
      <parameter type-id='9d1fa607'/>
      <parameter type-id='345a95db'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='1e93397b'>
      <parameter type-id='9d1fa607'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='864630d6'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='1b8c73d7'>
      <parameter type-id='c84367bb'/>
      <parameter type-id='c54b21db'/>
      <parameter type-id='c66a15e2'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='5c15af66'>
      <parameter type-id='10092855'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='f8986381'>
      <parameter type-id='10092855'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='7874f3d8'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='f236f1b9'>
      <parameter type-id='10092855'/>
      <parameter type-id='07c33437'/>
      <parameter type-id='80f4b756'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='a329d97b'>
      <parameter type-id='10092855'/>
      <parameter type-id='8538ef4a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='38497f30'>
      <parameter type-id='10092855'/>
      <parameter type-id='56845b2b'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='e52ca2bb'>
      <parameter type-id='10092855'/>
      <parameter type-id='56845b2b'/>
      <parameter type-id='ea185288'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='5a17561e'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='464a6591'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='86739218'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='96de7758'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='70cda257'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='476dfc0e'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='6fc1ecc0'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='08549f09'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='af2eb2cb'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='9c74761e'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='b7e94138'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='90421557'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='b9d241df'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='f1dbfaf8'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='d8d36313'>
      <parameter type-id='10092855'/>
      <parameter type-id='550e147a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='676ba56b'>
      <parameter type-id='10092855'/>
      <parameter type-id='e5e394ca'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='9b4d9879'>
      <parameter type-id='10092855'/>
      <parameter type-id='8358d3d4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='93fa16b4'>
      <parameter type-id='10092855'/>
      <parameter type-id='5e8d0bd9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='1b6b271b'>
      <parameter type-id='10092855'/>
      <parameter type-id='3ff5601b'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='e734dd92'>
      <parameter type-id='10092855'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='99e84207'>
      <parameter type-id='10092855'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='307954a0'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='a9247eec'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='80b3e7ff'>
      <parameter type-id='10092855'/>
      <parameter type-id='c425a155'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='803e6076'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='da382790'/>
      <parameter type-id='b029bb56'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='2d2c941b'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='86739218'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='1e92bd2f'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='d70d3864'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='cc1b79b5'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='8538ef4a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='be725a3d'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='9c74761e'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='ad9a1395'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='90421557'/>
      <parameter type-id='d70d3864'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='340fb085'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='90421557'/>
      <parameter type-id='b134056c'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='5d8f64dd'>
      <parameter type-id='10092855'/>
      <parameter type-id='f2ec106b'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='1fa485fe'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='1fa485ff'>
      <parameter type-id='10092855'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='93df6e5d'>
      <parameter type-id='c75168af'/>
      <parameter type-id='a54527fe'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='84d675e2'>
      <parameter type-id='c75168af'/>
      <parameter type-id='5e8d0bd9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='3b114e15'>
      <parameter type-id='0da39b64'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='75be5776'>
      <parameter type-id='5664f10c'/>
      <parameter type-id='d9212cd2'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='fc108d68'>
      <parameter type-id='5664f10c'/>
      <parameter type-id='9c49f6a8'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='3cc2e681'>
      <parameter type-id='5664f10c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='713a56f5'/>
      <parameter type-id='713a56f5'/>
      <parameter type-id='713a56f5'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='8b9376c5'>
      <parameter type-id='5664f10c'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='14496b7e'>
      <parameter type-id='5cacf792'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='da528a91'>
      <parameter type-id='5e96dc5c'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='203c694d'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='2ba0728d'/>
      <parameter type-id='a1ba6cbb'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='8765a37e'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='65f07b03'/>
      <parameter type-id='3bda30d0'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1ba6cbb'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='2736aead'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='65f07b03'/>
      <parameter type-id='f0981eec'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='446455eb'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='9ed1de97'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2978e843'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='2cdf74e1'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='8a25bd0c'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='3bda30d0'/>
      <parameter type-id='a1ba6cbb'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='47949afa'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='3bda30d0'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a1ba6cbb'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='dbc99794'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='3bda30d0'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='a1ba6cbb'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='8b588b73'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='ab5cdd0f'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='5a5ed2eb'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='3dcd688c'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a317f90b'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='c12d14ed'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c161a387'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='34c17395'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='b99a48b2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4a27895f'/>
      <parameter type-id='c66a15e2'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='c434d77d'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='0eab1449'/>
      <parameter type-id='327b198e'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='4e041910'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='7c98718a'/>
      <parameter type-id='4cf4cb1a'/>
      <parameter type-id='a317f90b'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='00b80bb1'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='c66a15e2'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='f7a53d19'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='4cf4cb1a'/>
      <parameter type-id='4cf4cb1a'/>
      <parameter type-id='a317f90b'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='c1309e11'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='5d7d0dc2'/>
      <return type-id='07c33437'/>
    </function-type>
    <function-type size-in-bits='64' id='ed652fd4'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='5a5ed2eb'/>
      <return type-id='4cf4cb1a'/>
    </function-type>
    <function-type size-in-bits='64' id='72655b0e'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='3bda30d0'/>
    </function-type>
    <function-type size-in-bits='64' id='0d627ec2'>
      <parameter type-id='f89b2729'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='d3104e3a'>
      <parameter type-id='2ba0728d'/>
      <return type-id='c425a155'/>
    </function-type>
    <function-type size-in-bits='64' id='8b8fabfb'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='8f92235e'/>
    </function-type>
    <function-type size-in-bits='64' id='8b8fabfc'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='27e3d62e'>
      <parameter type-id='10092855'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='0aed0cd4'>
      <parameter type-id='10092855'/>
      <parameter type-id='67d44b5b'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='551ded88'>
      <parameter type-id='d5489342'/>
      <parameter type-id='13d181a6'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2c6bc8e9'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='b8e85e47'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1d44e852'>
      <parameter type-id='10092855'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d2f451ab'>
      <parameter type-id='10092855'/>
      <parameter type-id='cfe2266a'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f38d6b88'>
      <parameter type-id='10092855'/>
      <parameter type-id='239afa53'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='02607454'>
      <parameter type-id='10092855'/>
      <parameter type-id='8d2b036f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2919e645'>
      <parameter type-id='10092855'/>
      <parameter type-id='ba3a00e6'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1303dfa9'>
      <parameter type-id='10092855'/>
      <parameter type-id='8299285c'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='899d87c4'>
      <parameter type-id='10092855'/>
      <parameter type-id='c425a155'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='899d87c5'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fb63e7e4'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c8c575c3'/>
      <parameter type-id='c8c575c3'/>
      <parameter type-id='713a56f5'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='034e4c94'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c8c575c3'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='a6798dcc'/>
      <parameter type-id='713a56f5'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7d15e9ba'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c8c575c3'/>
      <parameter type-id='713a56f5'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='4a7ed5f7'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='c255a43d'/>
      <parameter type-id='a6798dcc'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1820510f'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='0e3f1728'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='dfe82341'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9418cf1e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e195cb3a'>
      <parameter type-id='10092855'/>
      <parameter type-id='6f734267'/>
      <parameter type-id='f2ec106b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e195cb3b'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='4e444fc2'>
      <parameter type-id='10092855'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e2ba0529'>
      <parameter type-id='5664f10c'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='63e47d95'>
      <parameter type-id='5e96dc5c'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='597fae29'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='a1ba6cbb'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fddc8b4d'>
      <parameter type-id='5e96dc5c'/>
      <parameter type-id='a1ba6cbb'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='bce4ce04'>
      <parameter type-id='61efabb3'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1a0fca0b'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='5a5ed2eb'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='39e3e7fa'>
      <parameter type-id='61efabb3'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='73808a5e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e6884c3f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d71a4320'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='fb3d08bd'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='52f67286'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='713a56f5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ee5c1e1e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e5f82bda'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='609191f2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c425a155'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='57317fbf'>
      <parameter type-id='8c678e9a'/>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='aca23a32'>
      <parameter type-id='4cf4cb1a'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='b469976e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
