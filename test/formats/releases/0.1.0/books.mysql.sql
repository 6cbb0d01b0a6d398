
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;
DROP TABLE IF EXISTS `ledger_campaigns`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_campaigns` (
  `name` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `currency` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `revision` bigint NOT NULL,
  `budget` bigint NOT NULL,
  `granted` bigint NOT NULL,
  `stranded` bigint NOT NULL,
  `paused` bigint NOT NULL,
  `closed_at` bigint NOT NULL,
  `epoch` bigint NOT NULL,
  `replid` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `seq` bigint NOT NULL,
  `mark` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `spent` bigint NOT NULL,
  `net` bigint NOT NULL,
  `ceiling` bigint NOT NULL,
  `last_correction` bigint NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_campaigns` WRITE;
/*!40000 ALTER TABLE `ledger_campaigns` DISABLE KEYS */;
INSERT INTO `ledger_campaigns` VALUES ('draw','JPY',5,100000,3400,0,0,-1,1,'22bf082ebbc3020116a5d31b5b694b78fc036c16',14,'9LMJLowp0_QI1o',3400,3400,23400,0),('giveaway','JPY',5,1000000,7600,0,0,-1,1,'22bf082ebbc3020116a5d31b5b694b78fc036c16',9,'9LMJLowp0_QI13',8500,7600,28500,0),('held','USD',4,100000,125,0,0,-1,1,'22bf082ebbc3020116a5d31b5b694b78fc036c16',2,'9LMJLowp0_QI14',125,125,1125,0),('paused','JPY',5,100000,100,0,1,-1,1,'22bf082ebbc3020116a5d31b5b694b78fc036c16',3,'9LMJLowp0_QI1a',100,100,100,0);
/*!40000 ALTER TABLE `ledger_campaigns` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_corrections`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_corrections` (
  `campaign` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `number` bigint NOT NULL,
  `transaction_sn` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `counters` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  PRIMARY KEY (`campaign`,`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_corrections` WRITE;
/*!40000 ALTER TABLE `ledger_corrections` DISABLE KEYS */;
/*!40000 ALTER TABLE `ledger_corrections` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_counters`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_counters` (
  `campaign` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `name` varchar(191) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `value` bigint NOT NULL,
  PRIMARY KEY (`campaign`,`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_counters` WRITE;
/*!40000 ALTER TABLE `ledger_counters` DISABLE KEYS */;
INSERT INTO `ledger_counters` VALUES ('draw','|#draws|dan',13),('draw','|userId|dan',3400),('giveaway','2025-06|userId|ann',2600),('giveaway','2025-06|userId|bob',0),('giveaway','2025-06|userId|cho',5000),('giveaway','|deviceId|ann-phone',2600),('giveaway','|deviceId|bob-phone',0),('giveaway','|deviceId|cho-phone',5000),('giveaway','|userId|ann',2600),('giveaway','|userId|bob',0),('giveaway','|userId|cho',5000),('held','|userId|ann',125),('paused','|userId|ann',100);
/*!40000 ALTER TABLE `ledger_counters` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_head`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_head` (
  `only_row` bigint NOT NULL,
  `id` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `revision` bigint NOT NULL,
  `last_entry` bigint NOT NULL,
  PRIMARY KEY (`only_row`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_head` WRITE;
/*!40000 ALTER TABLE `ledger_head` DISABLE KEYS */;
INSERT INTO `ledger_head` VALUES (1,'e02828cc-63fe-4ccc-bdda-810e4103fb02',15,43);
/*!40000 ALTER TABLE `ledger_head` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_journal`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_journal` (
  `entry` bigint NOT NULL,
  `kind` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `at_ms` bigint NOT NULL,
  `campaign` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `currency` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `debit` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `credit` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `amount` bigint NOT NULL,
  `user_id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `transaction_sn` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin DEFAULT NULL,
  `detail` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci,
  PRIMARY KEY (`entry`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_journal` WRITE;
/*!40000 ALTER TABLE `ledger_journal` DISABLE KEYS */;
INSERT INTO `ledger_journal` VALUES (1,'budget_set',1748833216462,'giveaway','JPY','funding','remaining',1000000,NULL,NULL,'{\"budget\":1000000}'),(2,'budget_set',1748833216476,'held','USD','funding','remaining',100000,NULL,NULL,'{\"budget\":100000}'),(3,'budget_set',1748833216509,'draw','JPY','funding','remaining',100000,NULL,NULL,'{\"budget\":100000}'),(4,'budget_set',1748833216531,'paused','JPY','funding','remaining',100000,NULL,NULL,'{\"budget\":100000}'),(5,'granted',1748833216770,'giveaway','JPY','remaining','accrued',2000,'ann','plain',NULL),(6,'credited',1748833216770,'giveaway','JPY','accrued','wallet',2000,'ann','plain',NULL),(7,'granted',1748833216770,'giveaway','JPY','remaining','accrued',1000,'ann','part-refunded',NULL),(8,'credited',1748833216770,'giveaway','JPY','accrued','wallet',1000,'ann','part-refunded',NULL),(9,'granted',1748833216770,'giveaway','JPY','remaining','accrued',500,'bob','refunded',NULL),(10,'credited',1748833216770,'giveaway','JPY','accrued','wallet',500,'bob','refunded',NULL),(11,'granted',1748833216770,'giveaway','JPY','remaining','accrued',5000,'cho','trimmed',NULL),(12,'credited',1748833216770,'giveaway','JPY','accrued','wallet',5000,'cho','trimmed',NULL),(13,'granted',1748833217048,'held','USD','remaining','accrued',125,'ann','on-hold',NULL),(14,'granted',1748833217084,'paused','JPY','remaining','accrued',100,'ann','before-pause',NULL),(15,'credited',1748833217084,'paused','JPY','accrued','wallet',100,'ann','before-pause',NULL),(16,'reversed',1748833217115,'giveaway','JPY','wallet','remaining',400,'ann','part-refunded','{\"refund_id\":\"r-1\"}'),(17,'reversed',1748833217115,'giveaway','JPY','wallet','remaining',500,'bob','refunded','{\"refund_id\":\"r-2\"}'),(18,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-1',NULL),(19,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-1',NULL),(20,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-2',NULL),(21,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-2',NULL),(22,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-3',NULL),(23,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-3',NULL),(24,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-4',NULL),(25,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-4',NULL),(26,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-5',NULL),(27,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-5',NULL),(28,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-6',NULL),(29,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-6',NULL),(30,'granted',1748833217213,'draw','JPY','remaining','accrued',200,'dan','draw-7',NULL),(31,'credited',1748833217213,'draw','JPY','accrued','wallet',200,'dan','draw-7',NULL),(32,'granted',1748833217330,'draw','JPY','remaining','accrued',200,'dan','draw-8',NULL),(33,'credited',1748833217330,'draw','JPY','accrued','wallet',200,'dan','draw-8',NULL),(34,'granted',1748833217330,'draw','JPY','remaining','accrued',200,'dan','draw-9',NULL),(35,'credited',1748833217330,'draw','JPY','accrued','wallet',200,'dan','draw-9',NULL),(36,'granted',1748833217330,'draw','JPY','remaining','accrued',200,'dan','draw-10',NULL),(37,'credited',1748833217330,'draw','JPY','accrued','wallet',200,'dan','draw-10',NULL),(38,'granted',1748833217330,'draw','JPY','remaining','accrued',200,'dan','draw-11',NULL),(39,'credited',1748833217330,'draw','JPY','accrued','wallet',200,'dan','draw-11',NULL),(40,'granted',1748833217330,'draw','JPY','remaining','accrued',200,'dan','draw-12',NULL),(41,'credited',1748833217330,'draw','JPY','accrued','wallet',200,'dan','draw-12',NULL),(42,'granted',1748833217330,'draw','JPY','remaining','accrued',1000,'dan','draw-13','{\"lottery_win\":true}'),(43,'credited',1748833217330,'draw','JPY','accrued','wallet',1000,'dan','draw-13',NULL);
/*!40000 ALTER TABLE `ledger_journal` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_migrations`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_migrations` (
  `name` varchar(255) COLLATE utf8mb4_unicode_ci NOT NULL,
  `timestamp` varchar(255) COLLATE utf8mb4_unicode_ci NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_migrations` WRITE;
/*!40000 ALTER TABLE `ledger_migrations` DISABLE KEYS */;
INSERT INTO `ledger_migrations` VALUES ('001-head','2025-06-02T03:00:15.848Z'),('002-first-head','2025-06-02T03:00:15.859Z'),('003-campaigns','2025-06-02T03:00:15.892Z'),('004-rewards','2025-06-02T03:00:15.924Z'),('005-rewards-by-user','2025-06-02T03:00:15.944Z'),('006-rewards-by-time','2025-06-02T03:00:15.965Z'),('007-rewards-by-due','2025-06-02T03:00:15.979Z'),('008-journal','2025-06-02T03:00:16.018Z'),('009-counters','2025-06-02T03:00:16.046Z'),('010-corrections','2025-06-02T03:00:16.081Z'),('011-reversals','2025-06-02T03:00:16.126Z'),('012-relay','2025-06-02T03:00:16.151Z'),('013-first-relay','2025-06-02T03:00:16.159Z'),('014-releases','2025-06-02T03:00:16.177Z');
/*!40000 ALTER TABLE `ledger_migrations` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_migrations_lock`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_migrations_lock` (
  `id` varchar(255) COLLATE utf8mb4_unicode_ci NOT NULL,
  `is_locked` int NOT NULL DEFAULT '0',
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_migrations_lock` WRITE;
/*!40000 ALTER TABLE `ledger_migrations_lock` DISABLE KEYS */;
INSERT INTO `ledger_migrations_lock` VALUES ('migration_lock',0);
/*!40000 ALTER TABLE `ledger_migrations_lock` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_relay`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_relay` (
  `name` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `published` bigint NOT NULL,
  `holder` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `held_until_ms` bigint NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_relay` WRITE;
/*!40000 ALTER TABLE `ledger_relay` DISABLE KEYS */;
INSERT INTO `ledger_relay` VALUES ('kafka',0,'',0);
/*!40000 ALTER TABLE `ledger_relay` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_releases`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_releases` (
  `campaign` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `amount` bigint NOT NULL,
  PRIMARY KEY (`campaign`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_releases` WRITE;
/*!40000 ALTER TABLE `ledger_releases` DISABLE KEYS */;
/*!40000 ALTER TABLE `ledger_releases` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_reversals`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_reversals` (
  `transaction_sn` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  PRIMARY KEY (`transaction_sn`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_reversals` WRITE;
/*!40000 ALTER TABLE `ledger_reversals` DISABLE KEYS */;
/*!40000 ALTER TABLE `ledger_reversals` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ledger_rewards`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ledger_rewards` (
  `campaign` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `transaction_sn` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `user_id` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `outcome` varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin NOT NULL,
  `net` bigint NOT NULL,
  `known_at_ms` bigint NOT NULL,
  `credit_due_ms` bigint DEFAULT NULL,
  `record` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NOT NULL,
  PRIMARY KEY (`campaign`,`transaction_sn`),
  KEY `ledger_rewards_by_user` (`user_id`),
  KEY `ledger_rewards_by_time` (`campaign`,`known_at_ms`,`transaction_sn`),
  KEY `ledger_rewards_by_due` (`credit_due_ms`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ledger_rewards` WRITE;
/*!40000 ALTER TABLE `ledger_rewards` DISABLE KEYS */;
INSERT INTO `ledger_rewards` VALUES ('draw','draw-1','dan','granted',200,1748833217048,NULL,'[\"granted\",200,1,0,1748833217048,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-10','dan','granted',200,1748833217198,NULL,'[\"granted\",200,1,0,1748833217198,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-11','dan','granted',200,1748833217207,NULL,'[\"granted\",200,1,0,1748833217207,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-12','dan','granted',200,1748833217217,NULL,'[\"granted\",200,1,0,1748833217217,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-13','dan','granted',1000,1748833217232,NULL,'[\"granted\",1000,2,0,1748833217232,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-2','dan','granted',200,1748833217073,NULL,'[\"granted\",200,1,0,1748833217073,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-3','dan','granted',200,1748833217082,NULL,'[\"granted\",200,1,0,1748833217082,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-4','dan','granted',200,1748833217093,NULL,'[\"granted\",200,1,0,1748833217093,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-5','dan','granted',200,1748833217106,NULL,'[\"granted\",200,1,0,1748833217106,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-6','dan','granted',200,1748833217116,NULL,'[\"granted\",200,1,0,1748833217116,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-7','dan','granted',200,1748833217127,NULL,'[\"granted\",200,1,0,1748833217127,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-8','dan','granted',200,1748833217165,NULL,'[\"granted\",200,1,0,1748833217165,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('draw','draw-9','dan','granted',200,1748833217182,NULL,'[\"granted\",200,1,0,1748833217182,\"dan\",1000,0,{\"identifiers\":{\"deviceId\":\"dan-phone\"},\"stake\":1000,\"cashback\":200}]'),('giveaway','capped','cho','capped',0,1748833216664,NULL,'[\"capped\",0,0,0,1748833216664,\"cho\",1000,0,{\"identifiers\":{\"deviceId\":\"cho-phone\"},\"counters\":[\"2025-06|userId|cho\",\"|deviceId|cho-phone\"]}]'),('giveaway','part-refunded','ann','granted',600,1748833216615,NULL,'[\"granted\",1000,0,0,1748833216615,\"ann\",5000,0,{\"identifiers\":{\"deviceId\":\"ann-phone\"},\"counters\":[\"2025-06|userId|ann\",\"|deviceId|ann-phone\"],\"refunds\":[{\"refundId\":\"r-1\",\"amount\":2000,\"takenBack\":400,\"atMs\":1748833216953}]}]'),('giveaway','plain','ann','granted',2000,1748833216381,NULL,'[\"granted\",2000,0,0,1748833216381,\"ann\",10000,0,{\"identifiers\":{\"deviceId\":\"ann-phone\"},\"counters\":[\"2025-06|userId|ann\",\"|deviceId|ann-phone\"]}]'),('giveaway','refunded','bob','granted',0,1748833216630,NULL,'[\"granted\",500,0,0,1748833216630,\"bob\",2500,0,{\"identifiers\":{\"deviceId\":\"bob-phone\"},\"counters\":[\"2025-06|userId|bob\",\"|deviceId|bob-phone\"],\"refunds\":[{\"refundId\":\"r-2\",\"takenBack\":500,\"atMs\":1748833216974}]}]'),('giveaway','trimmed','cho','granted',5000,1748833216639,NULL,'[\"granted\",5000,0,0,1748833216639,\"cho\",50000,0,{\"identifiers\":{\"deviceId\":\"cho-phone\"},\"counters\":[\"2025-06|userId|cho\",\"|deviceId|cho-phone\"]}]'),('giveaway','voided','','voided',0,1748833216987,NULL,'[\"voided\",0,0,0,1748833216987,\"\",0,0,{\"refunds\":[{\"refundId\":\"r-3\",\"takenBack\":0,\"atMs\":1748833216987}]}]'),('held','on-hold','ann','granted',125,1748833216990,4902433216990,'[\"granted\",125,0,0,1748833216990,\"ann\",1250,0,{\"identifiers\":{\"deviceId\":\"ann-phone\"}}]'),('paused','before-pause','ann','granted',100,1748833216996,NULL,'[\"granted\",100,0,0,1748833216996,\"ann\",500,0,{\"identifiers\":{\"deviceId\":\"ann-phone\"}}]');
/*!40000 ALTER TABLE `ledger_rewards` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

