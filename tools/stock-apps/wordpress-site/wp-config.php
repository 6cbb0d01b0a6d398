<?php
// The settings of a plain WordPress site. Debian's own wp-config.php reads them from /etc, which
// a test must not write to, so this file takes its place.
define('DB_HOST', getenv('SITE_DATABASE'));
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
$table_prefix = 'wp_';

define('WP_HOME', getenv('SITE_URL'));
define('WP_SITEURL', getenv('SITE_URL'));
define('WP_DEFAULT_THEME', 'twentytwentyone');

// The site calls nobody: it checks for no updates, sends no pings and runs no scheduled jobs.
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISABLE_WP_CRON', true);

require_once ABSPATH . 'wp-settings.php';
