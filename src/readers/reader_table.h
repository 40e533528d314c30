/* The formats, in the order in which they are tried. Each line names a Reader that some source file
 * defines; reader.c gives READER its meanings. */

READER(csv_reader)
READER(json_rows_reader)
READER(chrome_reader)
READER(otlp_reader)
READER(ros2_reader)
READER(ros2_text_reader)
READER(shiviz_reader)
READER(dbus_reader)
READER(central_reader)
READER(plan_log_reader)
READER(europa_reader)
READER(trex_reader)
READER(pddl_reader)
READER(pattern_reader)
