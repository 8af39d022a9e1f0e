// What a Java program sees of `hqlc serve`. The argument is the URL of an empty server.
import java.math.BigDecimal;
import java.sql.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.*;
import org.apache.hive.jdbc.HiveStatement;

public class DriverTest {
    static final String NUMBERS = "(SELECT posexplode(split(space(%d), ' ')) AS (n, blank))";
    static final String ENDLESS = String.format(
        "SELECT count(*) FROM " + NUMBERS + " a, " + NUMBERS + " b WHERE a.n * b.n %% 7 = 9", 999999, 999999);
    static String url;

    static void same(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual))
            throw new AssertionError("expected " + expected + ", got " + actual);
    }

    static Connection connect(String suffix) throws SQLException {
        return DriverManager.getConnection(url + suffix, "ann", "");
    }

    static void run(Connection c, String... statements) throws SQLException {
        try (Statement s = c.createStatement()) {
            for (String sql : statements)
                s.execute(sql);
        }
    }

    // The named columns, or all, with commas between cells and semicolons between rows.
    static String text(ResultSet r, String... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (r.next()) {
            List<String> cells = new ArrayList<>();
            for (String column : columns)
                cells.add(r.getString(column));
            for (int i = 1; columns.length == 0 && i <= r.getMetaData().getColumnCount(); i++)
                cells.add(r.getString(i));
            rows.add(String.join(",", cells));
        }
        return String.join(";", rows);
    }

    static String query(Connection c, String sql) throws SQLException {
        try (Statement s = c.createStatement()) {
            return text(s.executeQuery(sql));
        }
    }

    static SQLException failure(Callable<?> work) throws Exception {
        try {
            work.call();
        } catch (SQLException e) {
            return e;
        }
        throw new AssertionError("it did not fail");
    }

    static void types(Connection c) throws Exception {
        String[] types = {"boolean", "tinyint", "smallint", "int", "bigint", "float", "double",
            "decimal(38,3)", "string", "varchar(5)", "char(3)", "binary", "date", "timestamp",
            "array<int>", "map<string,int>", "struct<a:int>"};
        String[] literals = {"true", "-128", "-32768", "-2147483648", "9223372036854775807", "0.1",
            "-1e-300", "12345678901234567890123456789.5BD", "'数据 😀'", "'仓库'", "'a'", "unhex('00FF')",
            "'2024-02-29'", "'2024-02-29 01:02:03.123456789'", "array(1, NULL)", "map('k', 1)",
            "named_struct('a', 1)"};
        Object[] values = {true, (byte) -128, (short) -32768, Integer.MIN_VALUE, Long.MAX_VALUE, 0.1,
            -1e-300, new BigDecimal("12345678901234567890123456789.500"), "数据 😀", "仓库", "a  ",
            new byte[] {0, -1}, Date.valueOf("2024-02-29"),
            Timestamp.valueOf("2024-02-29 01:02:03.123456789"), "[1,null]", "{\"k\":1}", "{\"a\":1}"};
        List<String> columns = new ArrayList<>(), nulls = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            columns.add("c" + i + " " + types[i]);
            nulls.add("if(false, c" + i + ", NULL)");
        }
        run(c, "CREATE TABLE kinds (" + String.join(", ", columns) + ") STORED AS PARQUET",
            "INSERT INTO kinds SELECT " + String.join(", ", literals),
            "INSERT INTO kinds SELECT " + String.join(", ", nulls) + " FROM kinds");
        ResultSet r = c.createStatement().executeQuery("SELECT * FROM kinds ORDER BY c0 NULLS LAST");
        ResultSetMetaData m = r.getMetaData();
        same("kinds.c7 38 3 5", m.getColumnLabel(8) + " " + m.getPrecision(8) + " " + m.getScale(8)
            + " " + m.getPrecision(10));
        for (int row = 0; row < 2; row++) {
            same(true, r.next());
            for (int i = 0; i < types.length; i++) {
                same(types[i].split("[(<]")[0], m.getColumnTypeName(i + 1));
                same(row == 0 ? values[i] : null, r.getObject(i + 1));
            }
        }
        same(false, r.next());
        same("1-2,3 00:00:00.000000000,null,NaN,{0:1},2024-01-01 00:00:00.0 UTC", query(c,
            "SELECT INTERVAL '1-2' YEAR TO MONTH, INTERVAL '3' DAY, NULL, double('NaN'), "
            + "create_union(0, 1, 'a'), cast('2024-01-01 00:00:00' AS timestamp with local time zone)"));
    }

    static void prepared(Connection c) throws Exception {
        run(c, "CREATE TABLE people (id INT, name STRING COMMENT '姓名', "
            + "CONSTRAINT pk PRIMARY KEY (id) DISABLE) COMMENT 'all of them'");
        PreparedStatement insert = c.prepareStatement("INSERT INTO people VALUES (?, ?)");
        String[] names = {"O'Neil; --", "张三"};
        for (int i = 0; i < names.length; i++) {
            insert.setInt(1, i);
            insert.setString(2, names[i]);
            same(false, insert.execute());
        }
        PreparedStatement select = c.prepareStatement("SELECT id FROM people WHERE name = ?");
        for (int i = 0; i < names.length; i++) {
            select.setString(1, names[i]);
            same("" + i, text(select.executeQuery()));
        }
    }

    static void manyRows(Connection c) throws Exception {
        Statement s = c.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        ResultSet r = s.executeQuery(
            String.format("SELECT n, concat('r', n) FROM " + NUMBERS + " t ORDER BY n", 999999));
        int count = 0;
        for (; r.next(); count++)
            same(count + "r" + count, r.getInt(1) + r.getString(2));
        same(1000000, count);
        r.beforeFirst();
        same("true 0", r.next() + " " + r.getInt(1));
        s.close();
    }

    static void tooManyRows(Connection c) throws Exception {
        String wide = "SELECT repeat('x', 100000), n FROM " + NUMBERS + " t";
        Statement leftOpen = c.createStatement();
        same(true, failure(() -> leftOpen.execute(String.format(wide, 11000))).getMessage().contains("1024 MB"));
        int count = 0;
        for (ResultSet r = c.createStatement().executeQuery(String.format(wide, 1499)); r.next();)
            same(count++, r.getInt(2));
        same(1500, count);
    }

    static void errorsAndLog(Connection c) throws Exception {
        SQLException e = failure(() -> query(c, "SELECT * FROM poeple"));
        same("10001 42S02 true", e.getErrorCode() + " " + e.getSQLState() + " " + e.getMessage().contains("people"));
        e = failure(() -> query(c, "SELEC 1"));
        same("40000 42000", e.getErrorCode() + " " + e.getSQLState());
        same("08S01", failure(() -> query(c, "SELECT assert_true(id > 5) FROM people")).getSQLState());
        same(true, query(c, "EXPLAIN SELECT name FROM people").contains("people"));
        HiveStatement s = (HiveStatement) c.createStatement();
        s.executeQuery("SELECT id FROM people WHERE name = NULL");
        same(true, s.getQueryLog().toString().contains("null-comparison"));
    }

    static void stopping(Connection c) throws Exception {
        Statement s = c.createStatement();
        FutureTask<SQLException> task = new FutureTask<>(() -> failure(() -> s.execute(ENDLESS)));
        new Thread(task).start();
        Thread.sleep(1000);
        try (Connection other = connect("")) {
            same("2", query(other, "SELECT count(*) FROM people"));
        }
        s.cancel();
        same("01000", task.get().getSQLState());
        s.setQueryTimeout(1);
        same(true, failure(() -> s.execute("INSERT INTO people (id) " + ENDLESS)) instanceof SQLTimeoutException);
        same("2", query(c, "SELECT count(*) FROM people"));
    }

    static void metadata(Connection c) throws Exception {
        run(c, "CREATE DATABASE shop", "CREATE VIEW shop.names AS SELECT name FROM people",
            "CREATE TABLE shop.orders (buyer INT, CONSTRAINT fk FOREIGN KEY (buyer) "
            + "REFERENCES default.people (id) DISABLE) PARTITIONED BY (day DATE)");
        DatabaseMetaData m = c.getMetaData();
        same("Apache Hive 4.1", m.getDatabaseProductName() + " " + m.getDatabaseMajorVersion() + "."
            + m.getDatabaseMinorVersion());
        same("", text(m.getCatalogs()));
        same("default;shop", text(m.getSchemas(), "TABLE_SCHEM"));
        same("TABLE;VIEW;MATERIALIZED_VIEW", text(m.getTableTypes()));
        same("names,VIEW;orders,TABLE", text(m.getTables(null, "shop", "%", null), "TABLE_NAME", "TABLE_TYPE"));
        same("all of them", text(m.getTables(null, null, "PE_PLE", new String[] {"TABLE"}), "REMARKS"));
        same("buyer,4,INT,1;day,91,DATE,2", text(m.getColumns(null, "shop", "orders", null),
            "COLUMN_NAME", "DATA_TYPE", "TYPE_NAME", "ORDINAL_POSITION"));
        same("姓名", text(m.getColumns(null, "default", "people", "n%"), "REMARKS"));
        same(true, text(m.getTypeInfo(), "TYPE_NAME", "DATA_TYPE").contains("DECIMAL,3"));
        same("explode,2", text(m.getFunctions(null, null, "explod_"), "FUNCTION_NAME", "FUNCTION_TYPE"));
        same("id,1,pk", text(m.getPrimaryKeys(null, "default", "people"), "COLUMN_NAME", "KEY_SEQ", "PK_NAME"));
        same("id,buyer,fk,pk", text(m.getCrossReference(null, "default", "people", null, "shop", "orders"),
            "PKCOLUMN_NAME", "FKCOLUMN_NAME", "FK_NAME", "PK_NAME"));
    }

    static void ownState(Connection c) throws Exception {
        try (Connection other = connect(";auth=noSasl?hive.cbo.enable=false#day=7")) {
            run(other, "USE shop", "CREATE TEMPORARY TABLE mine AS SELECT 1");
            same("shop,7,false", query(other,
                "SELECT current_database(), ${day}, ${hiveconf:hive.cbo.enable} FROM mine"));
            same("default,ann,true", query(c, "SELECT current_database(), current_user(), ${hiveconf:hive.cbo.enable}"));
            same(10001, failure(() -> query(c, "SELECT * FROM shop.mine")).getErrorCode());
        }
    }

    static void manyConnections(Connection c) throws Exception {
        run(c, "CREATE TABLE events (n INT) PARTITIONED BY (writer INT)", "CREATE TABLE pairs (n INT)");
        List<Callable<Void>> clients = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            int writer = i;
            clients.add(() -> {
                try (Connection own = connect(writer % 2 == 0 ? "" : ";auth=noSasl")) {
                    for (int n = 1; n <= 10; n++) {
                        run(own, "INSERT INTO events PARTITION (writer = " + writer + ") VALUES (" + n + ")",
                            "INSERT INTO pairs VALUES (" + n + "), (-" + n + ")");
                        same("" + n * (n + 1) / 2, query(own, "SELECT sum(n) FROM events WHERE writer = " + writer));
                        same("0", query(own, "SELECT sum(n) FROM pairs"));
                    }
                }
                return null;
            });
        }
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<Void> done : pool.invokeAll(clients))
            done.get();
        pool.shutdown();
        same("320,1760", query(c, "SELECT count(*), sum(n) FROM events"));
        same("640", query(c, "SELECT count(n + 0) FROM pairs"));
    }

    public static void main(String[] arguments) throws Exception {
        url = arguments[0];
        try (Connection c = connect("?hive.local.time.zone=UTC")) {
            types(c);
            prepared(c);
            manyRows(c);
            tooManyRows(c);
            errorsAndLog(c);
            stopping(c);
            metadata(c);
            ownState(c);
            manyConnections(c);
        } catch (Throwable failure) {
            failure.printStackTrace();
            System.exit(1);
        }
        System.out.println("passed");
        System.exit(0); // the driver's threads would keep the program alive
    }
}
