import type { Domain, ToolKind } from './run';

function ofKind(kind: ToolKind, names: string[]): Domain {
  return Object.fromEntries(names.map((name) => [name, { kind }]));
}

const COMMON: Domain = {
  think: { kind: 'think' },
  calculate: { kind: 'other' },
  transfer_to_human_agents: { kind: 'handoff' },
};

const AIRLINE: Domain = {
  ...ofKind('read', [
    'get_user_details',
    'get_reservation_details',
    'get_flight_status',
    'list_all_airports',
    'search_direct_flight',
    'search_onestop_flight',
  ]),
  ...ofKind('edit', [
    'book_reservation',
    'cancel_reservation',
    'send_certificate',
    'update_reservation_baggages',
    'update_reservation_passengers',
  ]),
  update_reservation_flights: { kind: 'edit', ignored: ['origin', 'destination', 'price'] },
};

const RETAIL: Domain = {
  ...ofKind('read', [
    'find_user_id_by_email',
    'find_user_id_by_name_zip',
    'get_item_details',
    'get_order_details',
    'get_product_details',
    'get_user_details',
    'list_all_product_types',
  ]),
  ...ofKind('edit', [
    'cancel_pending_order',
    'modify_pending_order_address',
    'modify_pending_order_items',
    'modify_pending_order_payment',
    'modify_user_address',
  ]),
  exchange_delivered_order_items: { kind: 'edit', unordered: [['item_ids', 'new_item_ids']] },
  return_delivered_order_items: { kind: 'edit', unordered: [['item_ids']] },
};

const TELECOM: Domain = {
  ...ofKind('read', [
    'can_send_mms',
    'check_apn_settings',
    'check_app_permissions',
    'check_app_status',
    'check_data_restriction_status',
    'check_installed_apps',
    'check_network_mode_preference',
    'check_network_status',
    'check_payment_request',
    'check_sim_status',
    'check_status_bar',
    'check_vpn_status',
    'check_wifi_calling_status',
    'check_wifi_status',
    'get_bills_for_customer',
    'get_customer_by_id',
    'get_customer_by_name',
    'get_customer_by_phone',
    'get_data_usage',
    'get_details_by_id',
    'run_speed_test',
  ]),
  ...ofKind('edit', [
    'connect_vpn',
    'disable_roaming',
    'disconnect_vpn',
    'enable_roaming',
    'grant_app_permission',
    'make_payment',
    'reboot_device',
    'refuel_data',
    'reseat_sim_card',
    'reset_apn_settings',
    'resume_line',
    'send_payment_request',
    'set_apn_settings',
    'set_network_mode_preference',
    'suspend_line',
    'toggle_airplane_mode',
    'toggle_data',
    'toggle_data_saver_mode',
    'toggle_roaming',
    'toggle_wifi',
    'toggle_wifi_calling',
  ]),
};

/** Coding agents keep their plans with these tools, whose names would otherwise be guessed to be edits. */
const CODING = ofKind('other', ['TodoWrite', 'TaskCreate', 'TaskUpdate', 'update_plan']);

/**
 * These are mostly the tau benchmarks' tools. A tau-bench log names no domain, so tools are looked
 * up by name alone.
 */
export const KNOWN_TOOLS: Domain = { ...COMMON, ...AIRLINE, ...RETAIL, ...TELECOM, ...CODING };
